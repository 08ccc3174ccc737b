// One cycle, for fuite.
export const iteration = (page) => page.evaluate(() => visit());
