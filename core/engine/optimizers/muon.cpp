#include "core/base/input_error.h"
#include "core/engine/optimizers/group_optimizer.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/linalg_vector_norm.h>

namespace lrlab {
namespace {

class MuonOptimizer final : public GroupOptimizer {
public:
    MuonOptimizer(const Spec& options, const Slice& slice)
        : GroupOptimizer(options, slice, {{"velocity"}}), nesterov_(options.flag("nesterov")),
          matchesAdamW_(options.text("adjust_lr_fn") == "match_rms_adamw"),
          iterations_(options.whole("ns_steps")), polynomial_(options.numbers("ns_coefficients")),
          eps_(options.number("eps")) {}

private:
    enum Coefficient : std::uint8_t { Rate = FirstOwnCoefficient, Keep, Add };

    Coefficients ruleCoefficients(const ChannelValues& values, UpdateCounts&) const override {
        Coefficients k{};
        k[Rate] = values[Channel::Lr];
        k[Keep] = values[Channel::Momentum];
        k[Add] = 1 - values[Channel::Momentum];
        return k;
    }

    void applyOnHost(const at::Tensor& gradient, const Coefficients& k) override { apply(gradient, k); }
    void applyWithTensors(const at::Tensor& gradient, const TensorCoefficients& k) override {
        apply(gradient, k);
    }

    template <class K> void apply(const at::Tensor& gradient, const K& k) {
        const at::Tensor decayed = gradient.add(slice_.weights.mul(k[CoupledDecay]));
        const at::Tensor& velocity = rows_.front().lerp_(decayed, k[Add]);
        const at::Tensor direction = nesterov_ ? decayed.lerp(velocity, k[Keep]) : velocity;
        slice_.weights.mul_(k[Shrink]);
        for (const Slice::Member& member : slice_.members) {
            const at::Tensor step = orthogonalised(member.in(direction)).to(direction.scalar_type());
            member.in(slice_.weights).sub_(step.mul(k[Rate]), shapeFactor(member.shape));
        }
    }

    double shapeFactor(const Shape& shape) const {
        const auto rows = static_cast<double>(shape[0]);
        const auto columns = static_cast<double>(shape[1]);
        return matchesAdamW_ ? 0.2 * std::sqrt(std::max(rows, columns))
                             : std::sqrt(std::max(1.0, rows / columns));
    }

    /// PyTorch iterates in bfloat16, which most CPUs multiply slowly. Floats that are rounded to it after
    /// each operation give the same values, but for the order of the sums.
    at::Tensor orthogonalised(const at::Tensor& matrix) const {
        const auto rounded = [](const at::Tensor& values) {
            return values.is_cpu() ? values.to(at::kBFloat16).to(at::kFloat) : values.to(at::kBFloat16);
        };
        const bool tall = matrix.size(0) > matrix.size(1);
        at::Tensor wide = rounded(tall ? matrix.t() : matrix);
        wide = rounded(wide.div(rounded(at::linalg_vector_norm(wide).clamp_min(eps_))));
        for (std::int64_t i = 0; i < iterations_; ++i) {
            const at::Tensor gram = rounded(wide.mm(wide.t()));
            const at::Tensor higherTerms =
                rounded(at::addmm(gram, gram, gram, polynomial_[1], polynomial_[2]));
            wide = rounded(at::addmm(wide, higherTerms, wide, polynomial_[0]));
        }
        return tall ? wide.t() : wide;
    }

    bool nesterov_;
    bool matchesAdamW_;
    std::int64_t iterations_;
    Numbers polynomial_;
    double eps_;
};

} // namespace

std::unique_ptr<GroupOptimizer> makeMuon(const Spec& options, const Slice& slice) {
    for (const Slice::Member& member : slice.members) {
        if (member.shape.size() != 2) {
            throw InputError("groups", cat("Muon takes only matrices, and got ", member.name));
        }
    }
    return std::make_unique<MuonOptimizer>(options, slice);
}

} // namespace lrlab
