# atomic_shm beside CUB on 2 GiB of bytes that are already on the GPU.
name: beside-cub
input:
  - {file: inputs/lorem_small.txt, repeatInput: 32k}
  - {generate: [uniform, constant], size: 2G}
toValue: 255
hostMemory: pinned  # only to shorten the uploads
cases:
  - algorithm: atomic_shm
  - algorithm: cub
    split: [true, false]
table:
  rows: [file, generate, algorithm, split]
  baseline: {algorithm: cub, split: false}
  value: [kernel, throughput, limitShare, vs one CUB call: speedup]
