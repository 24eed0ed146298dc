// The rules of the registry that take a matrix as a whole. They find LibTorch's functions by their arguments.
#include <ATen/TensorOperators.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/stack.h>

#include "core/engine/optimizers/group_optimizer.h"
#include "core/optimizers/registry.h"

namespace lrlab {
namespace {

template <class Rule> class MatrixOptimizer final : public GroupOptimizer {
public:
    MatrixOptimizer(const Spec& options, const Slice& slice)
        : GroupOptimizer(options, slice, {}, needsRate<Rule>, 0), rule_(options) {
        for (const Slice::Member& member : slice_.members) {
            std::vector<at::Tensor>& state = states_.emplace_back();
            for (const Slot& slot : rule_.matrixSlots(member.shape)) {
                state.push_back(addState(member, slot));
            }
        }
    }

    bool canBeRecorded() const override { return !branches<Rule>; }

private:
    Coefficients ruleCoefficients(const ChannelValues& values, UpdateCounts& counts) const override {
        return rule_.next(values, counts);
    }

    void applyOnHost(const at::Tensor& gradient, Coefficients& k, const Terms<double>&) override {
        apply(gradient, k);
    }

    void applyWithTensors(const at::Tensor& gradient, TensorCoefficients& k, const at::Tensor&) override {
        if constexpr (branches<Rule>) {
            Coefficients known{};
            const at::Tensor onHost = at::stack(k).to(at::kCPU, at::kDouble);
            std::copy_n(onHost.const_data_ptr<double>(), known.size(), known.begin());
            if (known[Due] != 0) {
                apply(gradient, known);
            }
        } else {
            apply(gradient, k);
        }
    }

    template <class K> void apply(const at::Tensor& gradient, const K& k) {
        const at::Tensor decayed =
            isKnownToBe(k[CoupledDecay], 0) ? gradient : gradient.add(slice_.weights.mul(k[CoupledDecay]));
        if (!isKnownToBe(k[Shrink], 1)) {
            slice_.weights.mul_(k[Shrink]);
        }
        for (std::size_t i = 0; i < states_.size(); ++i) {
            at::Tensor weights = slice_.members[i].in(slice_.weights);
            rule_.updateMatrix(weights, slice_.members[i].in(decayed), states_[i], k);
        }
    }

    Rule rule_;
    /// By member.
    std::vector<std::vector<at::Tensor>> states_;
};

} // namespace

std::unique_ptr<GroupOptimizer> makeMatrixOptimizer(const Spec& options, const Slice& slice) {
    std::unique_ptr<GroupOptimizer> made;
    forRuleOf(options, [&]<class Rule>() {
        if constexpr (MatrixRule<Rule>) {
            made = std::make_unique<MatrixOptimizer<Rule>>(options, slice);
        }
    });
    return made;
}

} // namespace lrlab
