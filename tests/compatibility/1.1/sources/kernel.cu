struct Point {
  float x, y;
};

__global__ void walk(const unsigned char* steps, Point* points, int* moved, int count, float by,
                     bool up) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= count || steps[at] == 0) return;
  (up ? points[at].y : points[at].x) += by * steps[at];
  atomicAdd(moved, 1);
}

void solve_setup(int, float, bool, cudaStream_t) {}

void solve(const unsigned char* steps, Point* points, int* moved, int count, float by, bool up,
           cudaStream_t stream) {
  cudaMemsetAsync(moved, 0, sizeof(int), stream);
  walk<<<(count + 255) / 256, 256, 0, stream>>>(steps, points, moved, count, by, up);
}
