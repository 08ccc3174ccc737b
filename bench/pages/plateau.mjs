// One cycle, for plateau.
export default () => visit();
