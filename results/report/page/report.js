// A report has all of its data in the page.

const dossiers = JSON.parse(byId("data").textContent);

function choose(kernel, task) {
  const kernels = dossiers.map((dossier) => dossier.kernel);
  present(kernels, dossiers[kernels.indexOf(kernel)], task);
}

choose(dossiers[0].kernel, 0);
