// The element-wise rules of the registry, as a fused loop and as tensor operations.
#include <ATen/TensorOperators.h>

#include "core/engine/host/vector_loop.h"
#include "core/engine/optimizers/group_optimizer.h"
#include "core/optimizers/registry.h"

#include <algorithm>

namespace lrlab {
namespace {

/// One weight's state, in slots that each hold `stride` weights.
template <class Real> struct StateSlots {
    Real* first;
    std::int64_t stride;

    Real& operator[](std::int64_t slot) const { return first[slot * stride]; }
};

template <class Rule, class Real>
LRLAB_VECTOR_LOOP void fusedUpdate(const Rule rule, Real* weights, const Real* gradient, Real* state,
                                   std::int64_t count, const Coefficients& exact) {
    std::array<Real, mostCoefficients> k;
    std::ranges::transform(exact, k.begin(), [](double value) { return static_cast<Real>(value); });
#pragma GCC ivdep
    for (std::int64_t i = 0; i < count; ++i) {
        StateSlots<Real> slots{state + i, count};
        applyRule(rule, weights[i], gradient[i], slots, k);
    }
}

template <class Rule> class RuleOptimizer final : public GroupOptimizer {
public:
    RuleOptimizer(const Spec& options, const Slice& slice)
        : GroupOptimizer(options, slice, Rule(options).slots(), needsRate<Rule>), rule_(options) {}

private:
    Coefficients ruleCoefficients(const ChannelValues& values, UpdateCounts& counts) const override {
        return rule_.next(values, counts);
    }

    void applyOnHost(const at::Tensor& gradient, const Coefficients& k) override {
        if (state_.scalar_type() == at::kDouble) {
            fuse<double>(gradient, k);
        } else {
            fuse<float>(gradient, k);
        }
    }

    void applyWithTensors(const at::Tensor& gradient, const TensorCoefficients& k) override {
        applyRule(rule_, slice_.weights, gradient, rows_, k);
    }

    template <class Real> void fuse(const at::Tensor& gradient, const Coefficients& k) {
        Real* weights = slice_.weights.template data_ptr<Real>();
        // A rule with no state gets a pointer that it does not follow, and that is not null.
        fusedUpdate(rule_, weights, gradient.const_data_ptr<Real>(),
                    rows_.empty() ? weights : state_.template data_ptr<Real>(), gradient.numel(), k);
    }

    Rule rule_;
};

} // namespace

std::unique_ptr<GroupOptimizer> makeRuleOptimizer(const Spec& options, const Slice& slice) {
    std::unique_ptr<GroupOptimizer> made;
    forElementWiseRule(options,
                       [&]<class Rule>() { made = std::make_unique<RuleOptimizer<Rule>>(options, slice); });
    return made;
}

} // namespace lrlab
