# 500 settings of atomic_shm on 2 GiB of text. To search them:
#   histofw tune --experiment experiments/tune-atomic-shm.yaml --budget 15s
# Without "tune", every one is measured, which takes minutes.
name: tune-atomic-shm
input:
  file: inputs/lorem_small.txt
  repeatInput: 32k
  hostMemory: pinned  # only to shorten the uploads
cases:
  - algorithm: atomic_shm
    blockSize: [64, 128, 256, 512, 1024]
    itemsPerThread: [0, 16, 32, 64, 128, 256, 512, 1k, 2k, 4k]
    privCopies: [1, 2, 4, 8, 12, 16, 24, 32, 48, 64]
