# The shared-memory kernel's three parameters, on 2 GiB of text.
name: sweep-shared
input:
  file: inputs/lorem_small.txt
  repeatInput: 32k
  hostMemory: pinned  # only to shorten the uploads
cases:
  - algorithm: atomic_shm
    blockSize: {from: 64, to: 1024, factor: 2}
    privCopies: [1, 4, 8, 16, 32]
    itemsPerThread: [0, 16, 128, 1024]
table:
  - {title: At itemsPerThread 0, rows: blockSize, columns: privCopies, where: {itemsPerThread: 0}}
  - {title: At the best privCopies, rows: blockSize, columns: itemsPerThread}
