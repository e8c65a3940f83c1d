- cpus: "64"
  gpus: 2
  name: general
- cpus: "4"
  name: contested
- cpus: "1"
  name: full
