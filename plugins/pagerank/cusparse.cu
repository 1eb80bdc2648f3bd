// The peer: cuSPARSE multiplies the adjacency matrix by the vector of shares, and a small kernel
// turns the sums into the next shares.
//
// The library spreads the edges evenly, so skew does not hurt it. Its bound is the cache's rate of
// scattered reads, one for each edge.
#include <cusparse.h>

#include <memory>
#include <string>

#include "common/device_pagerank.cuh"

namespace {

using namespace histofw;

void check_sparse(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

struct Destroy {
  void operator()(cusparseHandle_t handle) const { cusparseDestroy(handle); }
  void operator()(cusparseSpMatDescr_t matrix) const { cusparseDestroySpMat(matrix); }
  void operator()(cusparseDnVecDescr_t vector) const { cusparseDestroyDnVec(vector); }
};

template <class Object, class Create, class... Arguments>
std::unique_ptr<Object, Destroy> create(Create function, Arguments... arguments) {
  Object* object = nullptr;
  check_sparse(function(&object, arguments...));
  return std::unique_ptr<Object, Destroy>(object);
}

__global__ void fill_with_ones(float* values, std::uint32_t count) {
  if (thread_index() < count) values[thread_index()] = 1;
}

__global__ void finish_sums(Step step, const float* __restrict__ sums) {
  const std::uint32_t node = thread_index();
  step.finish(node, node < step.nodes ? sums[node] : 0);
}

class Cusparse final : public DevicePageRank {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    if (shape.edges > std::uint64_t{shape.nodes} * shape.nodes) {
      throw Unsupported("cuSPARSE takes no matrix with more entries than cells");
    }
    DevicePageRank::initialize(shape, parameters, context);
    const std::string method = parameters.choice("method");
    algorithm_ = method == "csr1"   ? CUSPARSE_SPMV_CSR_ALG1
                 : method == "csr2" ? CUSPARSE_SPMV_CSR_ALG2
                 : method == "coo1" ? CUSPARSE_SPMV_COO_ALG1
                                    : CUSPARSE_SPMV_COO_ALG2;
    if (method.starts_with("coo")) targets_ = DeviceBuffer<int>(shape.edges);
    sums_ = DeviceBuffer<float>(shape.nodes);
    sums_.zero(context.stream());
    if (shape.edges == 0) return;

    ones_ = DeviceBuffer<float>(shape.edges);
    fill_with_ones<<<divide_up(shape.edges, 256), 256, 0, context.stream()>>>(ones_.data(),
                                                                              shape.edges);
    handle_ = create<cusparseContext>(cusparseCreate);
    check_sparse(cusparseSetStream(handle_.get(), context.stream()));
    // iterate points the first of these at the shares.
    for (auto* vector : {&shares_vector_, &sums_vector_}) {
      *vector =
          create<cusparseDnVecDescr>(cusparseCreateDnVec, shape.nodes, sums_.data(), CUDA_R_32F);
    }
  }

  void prepare(const Input& input, Context& context) override {
    DevicePageRank::prepare(input, context);
    if (shape_.edges == 0) return;
    const auto section = context.section("arrange");
    describe_matrix();
    std::size_t bytes = 0;
    call_with_operands(cusparseSpMV_bufferSize, &bytes);
    if (bytes > workspace_.size()) workspace_ = DeviceBuffer<std::uint8_t>(bytes);
#if CUSPARSE_VERSION >= 12300  // CUDA 12.4
    call_with_operands(cusparseSpMV_preprocess, workspace_.data());
#endif
  }

 private:
  void describe_matrix() {
    const auto nodes = static_cast<int>(shape_.nodes);
    const auto edges = static_cast<int>(shape_.edges);
    constexpr cusparseIndexType_t index = CUSPARSE_INDEX_32I;
    constexpr cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    if (targets_.size() == 0) {
      matrix_ =
          create<cusparseSpMatDescr>(cusparseCreateCsr, nodes, nodes, edges, offsets_.data(),
                                     sources_.data(), ones_.data(), index, index, base, CUDA_R_32F);
      return;
    }
    check_sparse(cusparseXcsr2coo(handle_.get(), reinterpret_cast<const int*>(offsets_.data()),
                                  edges, nodes, targets_.data(), base));
    matrix_ = create<cusparseSpMatDescr>(cusparseCreateCoo, nodes, nodes, edges, targets_.data(),
                                         sources_.data(), ones_.data(), index, base, CUDA_R_32F);
  }

  // The three SpMV functions differ only in their last argument.
  template <class Function, class Last>
  void call_with_operands(Function function, Last last) {
    const float one = 1;
    const float zero = 0;
    check_sparse(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(),
                          shares_vector_.get(), &zero, sums_vector_.get(), CUDA_R_32F, algorithm_,
                          last));
  }

  void iterate(const Step& step, cudaStream_t stream) override {
    if (shape_.edges > 0) {
      check_sparse(
          cusparseDnVecSetValues(shares_vector_.get(), const_cast<float*>(step.old_shares)));
      call_with_operands(cusparseSpMV, workspace_.data());
    }
    finish_sums<<<node_blocks(), node_block_size, 0, stream>>>(step, sums_.data());
  }

  cusparseSpMVAlg_t algorithm_{};
  DeviceBuffer<int> targets_;  // of each edge, for COO only
  DeviceBuffer<float> ones_;
  DeviceBuffer<float> sums_;
  DeviceBuffer<std::uint8_t> workspace_;
  std::unique_ptr<cusparseContext, Destroy> handle_;
  std::unique_ptr<cusparseSpMatDescr, Destroy> matrix_;
  std::unique_ptr<cusparseDnVecDescr, Destroy> shares_vector_;
  std::unique_ptr<cusparseDnVecDescr, Destroy> sums_vector_;
};

}  // namespace

HISTOFW_PLUGIN(Cusparse,
               {.name = "cusparse",
                .summary = "NVIDIA's sparse matrix-vector product",
                .parameters = {Parameter::choice("method", "csr1", {"csr1", "csr2", "coo1", "coo2"},
                                                 "cuSPARSE's format and algorithm")}})
