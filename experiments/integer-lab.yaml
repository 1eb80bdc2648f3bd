# The integer histogram lab: 256 bins over the assignment's generated int array.
name: integer-lab
input:
  generate: lcg
  size: [128k, 1M, 256M]
measure: {samples: 20}
cases:
  - algorithm: [serial, cub]
  - algorithm: [atomic, atomic_shm]
    blockSize: {from: 32, to: 1024, factor: 2}
table:
  title: The integer lab
  rows: [size, algorithm]
  where: [atomic, atomic_shm, cub]
  baseline: serial
  best: kernel
  value:
    make array ms: inputTime
    CPU ms: baselineKernel
    GPU ms: kernel
    transfer ms: transfer
    speed-up: speedup
    with transfers: totalSpeedup
    best blockSize: blockSize
