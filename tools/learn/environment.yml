name: texkit-learn
channels: [conda-forge]
dependencies: [python=3.12, pytorch-cpu, numpy, scipy, pillow]
