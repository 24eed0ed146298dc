#pragma once

#include "core/engine/host/layers/matrix.h"

#include <span>
#include <vector>

namespace lrlab {

class CrossEntropy {
public:
    /// The sum of the rows' losses. It sets `gradient` to that of this sum times `weight`.
    double sumOver(const Matrix& logits, std::span<const std::int64_t> labels, float weight, int threads);
    const Matrix& gradient() const { return gradient_; }

private:
    Matrix gradient_;
    Buffer gradientValues_;
    /// These two are by thread.
    std::vector<Buffer> scratch_;
    std::vector<double> losses_;
};

} // namespace lrlab
