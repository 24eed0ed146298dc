#include "core/engine/probes/lanczos.h"

#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

namespace lrlab {
namespace {

constexpr std::size_t mostProducts = 40;
/// Of the residual, against the value. The value's own error goes as its square.
constexpr double tolerance = 3e-3;

} // namespace

Lanczos::Lanczos(FixedBatch::HessianProduct product, const at::Tensor& start)
    : product_(std::move(product)), basis_{start.div(start.norm())} {}

bool Lanczos::improve() {
    const at::Tensor next = product_(basis_.back());
    diagonal_.push_back(FixedBatch::dot(next, basis_.back()));
    // Against all of them, since rounding brings back the directions that have converged.
    for (const at::Tensor& known : basis_) {
        next.sub_(known, FixedBatch::dot(next, known));
    }
    const auto length = next.norm().item<double>();
    if (!std::isfinite(length + diagonal_.back())) {
        value_ = std::nan("");
        return false;
    }
    const auto [values, vectors] = at::linalg_eigh(
        at::tensor(diagonal_, at::kDouble).diag().add(at::tensor(beside_, at::kDouble).diag(-1)));
    value_ = values[-1].item<double>();
    shares_ = vectors.select(1, -1);
    if (length * std::abs(shares_[-1].item<double>()) <= tolerance * std::abs(value_) ||
        std::ssize(basis_) == std::min<std::int64_t>(mostProducts, next.numel())) {
        return false;
    }
    beside_.push_back(length);
    basis_.push_back(next.div(length));
    return true;
}

at::Tensor Lanczos::vector() const {
    return std::isnan(value_) ? at::Tensor() : at::stack(basis_).t().mv(shares_.to(basis_.front().options()));
}

} // namespace lrlab
