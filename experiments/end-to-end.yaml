# From 2 GiB of text in host memory to the answer in host memory.
# cub's total is a plain cudaMemcpy followed by CUB, and its prepare is the bare copy.
name: end-to-end
input:
  file: inputs/lorem_small.txt
  repeatInput: 32k
  hostMemory: [pageable, pinned]
measure: {metric: total, timeBudget: 1s}
cases:
  - algorithm: [cub, final, overlap, simd, hybrid]
table:
  baseline: cub
  best: total
  value: [prepare, kernel, total, totalThroughput, limit: limitName, kernel % of limit: limitShare,
          totalLimitShare, vs cudaMemcpy + CUB: totalSpeedup]
