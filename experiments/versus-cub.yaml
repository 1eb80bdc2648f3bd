# adaptive against CUB, kernel time. In each cell the faster of CUB's two kinds of level counts.
name: versus-cub
input:
  - {sampleType: u8, toValue: 255}
  - {sampleType: u16, toValue: [4095, 65535]}
  - {sampleType: i32, toValue: [31, 255, 2047, 32767, 65535, 2097151]}
generate: [uniform, skewed, constant]
size: [1M, 256M]
hostMemory: pinned  # only to shorten the uploads
measure: {samples: 20}
cases:
  - algorithm: adaptive
  - algorithm: cub
    levels: [float, integer]
table:
  - rows: [sampleType, bins, generate]
    columns: size
    where: adaptive
    baseline: cub
    value: {ms: kernel, CUB ms: baselineKernel, speed-up: speedup}
    geometricMean: true
  - title: Against CUB with integer levels, 2^28 samples
    rows: [sampleType, bins]
    columns: generate
    where: {algorithm: adaptive, bins: [32, 256], size: 256M}
    baseline: {algorithm: cub, levels: integer}
    value: speedup
