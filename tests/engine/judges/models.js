// Draws the models of work/NAME/plan.json with three.js and three-vrm, and posts the pixels back.
import * as THREE from "three";
import { GLTFLoader } from "./node_modules/three/examples/jsm/loaders/GLTFLoader.js";
import {
  MToonMaterialLoaderPlugin,
  VRMLoaderPlugin,
  VRMUtils,
} from "./node_modules/@pixiv/three-vrm/lib/three-vrm.module.js";

const report = { pictures: {}, complaints: [], versions: { three: THREE.REVISION } };
const folder = `work/${location.search.slice(1)}`;

// Two terms of three.js are not in glTF's equations, and brighten metal: multiple scattering of
// direct light, and the reflection of ambient light.
THREE.ShaderChunk.lights_physical_pars_fragment = THREE.ShaderChunk.lights_physical_pars_fragment
  .replace("specularBRDF * material.multiScatteringCompensation", "specularBRDF")
  .replace("reflectedLight.indirectSpecular += indirectSpecular;", "");

async function load(path) {
  const Plugin = path.endsWith(".vrm") ? VRMLoaderPlugin : MToonMaterialLoaderPlugin;
  const loader = new GLTFLoader().register((parser) => new Plugin(parser));
  const model = await loader.loadAsync(`${folder}/${path}`);
  const vrm = model.userData.vrm;
  if (vrm) VRMUtils.rotateVRM0(vrm);
  const materials = new Set();
  model.scene.traverse((node) => {
    node.frustumCulled = false;
    [node.material ?? []].flat().forEach((material) => materials.add(material));
  });
  for (const material of materials) {
    // It draws these at half the width that the specification of 1.0 gives.
    if (material.outlineWidthMode === "screenCoordinates" && vrm?.meta.metaVersion !== "0") {
      material.outlineWidthFactor *= 2;
    }
    material.update?.(0);
  }
  return model;
}

// The sphere that the preview fits to its picture.
function bounds(scene) {
  const points = [];
  scene.updateMatrixWorld(true);
  scene.traverse((node) => {
    if (!node.isMesh) return;
    for (const index of new Set(node.geometry.index.array)) {
      points.push(node.localToWorld(node.getVertexPosition(index, new THREE.Vector3())));
    }
  });
  return new THREE.Sphere().setFromPoints(points);
}

function pose(model, seconds) {
  const mixer = new THREE.AnimationMixer(model.scene);
  mixer.clipAction(model.animations[0]).play();
  mixer.setTime(seconds);
}

// An sRGB target blends in linear light, which the canvas does not.
function draw(renderer, size, model, sphere, view) {
  const pivot = new THREE.Group().add(model.scene);
  pivot.position.copy(sphere.center).negate();
  const turned = new THREE.Group().add(pivot);
  turned.rotation.y = THREE.MathUtils.degToRad(view.turn);
  // The eye moves, since scaling the model would change outlines that are in metres.
  const camera = new THREE.PerspectiveCamera(30, 1, 3 * sphere.radius, 6 * sphere.radius);
  camera.position.z = 4.25 * sphere.radius;
  const sun = new THREE.DirectionalLight("white", Math.PI);
  sun.position.set(...view.light);
  const ambient = new THREE.AmbientLight(view.ambient, Math.PI);
  const target = new THREE.WebGLRenderTarget(size, size, { colorSpace: THREE.SRGBColorSpace });
  const pixels = new Uint8Array(4 * size * size);
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Scene().add(turned, sun, ambient), camera);
  renderer.readRenderTargetPixels(target, 0, 0, size, size, pixels);
  target.dispose();
  return btoa(Array.from(pixels, (code) => String.fromCharCode(code)).join(""));
}

try {
  const plan = await (await fetch(`${folder}/plan.json`)).json();
  const renderer = new THREE.WebGLRenderer({ alpha: true });
  for (const [path, views] of Object.entries(plan.models)) {
    const model = await load(path);
    const sphere = bounds(model.scene);
    for (const view of views) {
      if (view.seconds) pose(model, view.seconds);
      report.pictures[view.id] = draw(renderer, plan.size, model, sphere, view);
    }
  }
} catch (error) {
  report.complaints.push(String(error.stack ?? error));
}
await fetch("report", { method: "POST", body: JSON.stringify(report) });
