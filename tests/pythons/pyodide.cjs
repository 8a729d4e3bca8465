// node pyodide.cjs PYODIDE_FOLDER SCRIPT runs a Python script in Pyodide, in this folder.
const fs = require("fs");
const [folder, script] = process.argv.slice(2);

require(`${folder}/node_modules/pyodide`).loadPyodide().then((pyodide) => {
  for (const name of fs.readdirSync(folder).filter((each) => each.endsWith(".whl"))) {
    const wheel = new Uint8Array(fs.readFileSync(`${folder}/${name}`));
    pyodide.unpackArchive(wheel, "wheel", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  }
  pyodide.mountNodeFS("/lab", process.cwd());
  pyodide.FS.chdir("/lab");
  pyodide.runPython(fs.readFileSync(script, "utf8"));
}).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
