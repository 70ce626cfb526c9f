// Draws the scenes of work/NAME/plan.json with three.js and with Godot, and posts the pictures back.
import * as THREE from "three";
import { GLTFLoader } from "./node_modules/three/examples/jsm/loaders/GLTFLoader.js";

const report = { pictures: {}, saved: {}, complaints: [], versions: { three: THREE.REVISION } };

const folder = `work/${location.search.slice(1)}`;

function workFile(path) {
  return `${folder}/${path.split("/").map(encodeURIComponent).join("/")}`;
}

function color(srgb) {
  return new THREE.Color().setRGB(...srgb, THREE.SRGBColorSpace);
}

async function drawWithThree(plan) {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(plan.size, plan.size);
  const camera = new THREE.PerspectiveCamera(30, 1, 1, 10);
  camera.position.z = 4.25;
  for (const scene of plan.three) {
    const model = await new GLTFLoader().loadAsync(workFile(scene.glb));
    // With an intensity of pi, a white matt surface that faces the light comes out white.
    const sun = new THREE.DirectionalLight(color(scene.light_color), Math.PI);
    sun.position.set(...scene.light);
    const ambient = new THREE.AmbientLight(color(scene.ambient), Math.PI);
    renderer.render(new THREE.Scene().add(model.scene, sun, ambient), camera);
    report.pictures[scene.id] = renderer.domElement.toDataURL().split(",")[1];
  }
}

async function drawWithGodot(plan) {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const engine = new Engine({
    canvas: document.getElementById("godot"),
    executable: "godot/index",
    canvasResizePolicy: 0,
    onPrint(line) {
      const [word, id, data] = line.split(" ");
      if (word === "PICTURE") report.pictures[id] = data;
      if (word === "SAVED") report.saved[id] = data;
      if (word === "VERSION") report.versions.godot = id;
      if (word === "FINISHED") finish();
    },
    onPrintError(line) {
      report.complaints.push(line);
      if (line.startsWith("SCRIPT ERROR")) finish();
    },
    onExit: finish,
  });
  await engine.init("godot/index");
  for (const path of plan.files) {
    await engine.preloadFile(workFile(`project/${path}`), `/${path}`);
  }
  await engine.start({ args: ["--audio-driver", "Dummy"] });
  await finished;
}

try {
  const plan = await (await fetch(workFile("plan.json"))).json();
  if (plan.three.length) await drawWithThree(plan);
  if (plan.godot.length) await drawWithGodot(plan);
} catch (error) {
  report.complaints.push(String(error.stack ?? error));
}
await fetch("report", { method: "POST", body: JSON.stringify(report) });
