#pragma once

#include "core/engine/optimizers/fixed_batch.h"

namespace lrlab {

/// Finds a symmetric matrix's highest eigenvalue by Lanczos's method, a product at a time. Power iteration
/// would find the largest in size, which at a saddle may be the lowest.
class Lanczos {
public:
    Lanczos(FixedBatch::HessianProduct product, const at::Tensor& start);

    /// False once the value is good to about four digits, or is not a number.
    bool improve();
    double value() const { return value_; }
    at::Tensor vector() const;

private:
    FixedBatch::HessianProduct product_;
    /// Orthonormal. In them the matrix has three diagonals, of which these are two.
    std::vector<at::Tensor> basis_;
    Numbers diagonal_;
    Numbers beside_;
    double value_ = 0;
    /// Of the eigenvector, in the basis.
    at::Tensor shares_;
};

} // namespace lrlab
