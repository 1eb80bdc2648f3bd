# The shipped Triton kernels beside PyTorch's own. It needs PyTorch and Triton.
name: python
cases:
  - {workload: rmsnorm, algorithm: [fused, pytorch, compiled, reference]}
  - {workload: attention, algorithm: [flash, compiled, reference]}
  - workload: attention
    algorithm: ../plugins/attention/pytorch.py
    defines: {BACKEND: [CUDNN_ATTENTION, FLASH_ATTENTION]}
table:
  rows: [workload, algorithm]
  value: [kernel, launch, accuracy.error]
