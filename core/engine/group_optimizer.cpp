#include "core/engine/group_optimizer.h"

#include "core/optimizers/registry.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define LRLAB_VECTOR_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define LRLAB_VECTOR_LOOP
#endif

namespace lrlab {
namespace {

/// One weight's state, in slots that each hold `stride` weights.
template <class Real> struct StateLane {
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
        StateLane<Real> lane{state + i, count};
        applyRule(rule, weights[i], gradient[i], lane, k);
    }
}

template <class Rule> class RuleOptimizer final : public GroupOptimizer {
public:
    RuleOptimizer(const Spec& options, ModelState::Slice slice)
        : rule_(options), decoupled_(options.flag("decoupled")), slice_(std::move(slice)),
          state_(at::zeros({rule_.slots(), slice_.weights.numel()}, slice_.weights.options())),
          slots_(state_.unbind()) {}

    Coefficients next(const std::optional<PerChannel<double>>& values) override {
        return coefficientsFor(rule_, decoupled_, values, counts_);
    }

    void updateOnHost(const Coefficients& k) override {
        if (state_.scalar_type() == at::kDouble) {
            fuse<double>(k);
        } else {
            fuse<float>(k);
        }
    }

    void updateWithTensors(const at::Tensor& k) override {
        applyRule(rule_, slice_.weights, slice_.gradient, slots_, k.unbind());
    }

private:
    template <class Real> void fuse(const Coefficients& k) {
        fusedUpdate(rule_, slice_.weights.data_ptr<Real>(), slice_.gradient.const_data_ptr<Real>(),
                    state_.data_ptr<Real>(), slice_.weights.numel(), k);
    }

    Rule rule_;
    bool decoupled_;
    ModelState::Slice slice_;
    at::Tensor state_;
    std::vector<at::Tensor> slots_;
    UpdateCounts counts_;
};

} // namespace

std::unique_ptr<GroupOptimizer> makeGroupOptimizer(const Spec& optimizer, const ModelState::Slice& slice) {
    std::unique_ptr<GroupOptimizer> made;
    forEachRule([&]<class Rule>() {
        if (&Rule::kind() == &optimizer.kind()) {
            made = std::make_unique<RuleOptimizer<Rule>>(optimizer, slice);
        }
    });
    return made;
}

} // namespace lrlab
