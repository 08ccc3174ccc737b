// Chart.js, which the page has loaded before its own script.
declare const Chart: any;
