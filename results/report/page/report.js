// A report has all of its data in the page.

const kernelReports = JSON.parse(byId("data").textContent);

function choose(kernel, task) {
  const kernels = kernelReports.map((kernelReport) => kernelReport.kernel);
  present(kernels, kernelReports[kernels.indexOf(kernel)], task);
}

choose(kernelReports[0].kernel, 0);
