// The rules of the registry that go weight by weight, as fused loops and as tensor operations.
#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include "core/engine/optimizers/fused_passes.h"
#include "core/engine/optimizers/group_optimizer.h"
#include "core/optimizers/registry.h"

namespace lrlab {
namespace {

template <class Rule> class WeightOptimizer final : public GroupOptimizer {
public:
    WeightOptimizer(const Spec& options, const Slice& slice)
        : GroupOptimizer(options, slice, Rule(options).weightSlots(), needsRate<Rule>,
                         firstEstimateOf(Rule(options))),
          rule_(options) {}

private:
    /// One member's part of the slice and of the state.
    struct Part {
        at::Tensor weights;
        at::Tensor gradient;
        std::vector<at::Tensor> state;
    };

    Coefficients ruleCoefficients(const ChannelValues& values, UpdateCounts& counts) const override {
        return rule_.next(values, counts);
    }

    Terms<double> poolOnHost(const at::Tensor& gradient, const Coefficients& k) override {
        Terms<double> total{};
        if constexpr (PoolingRule<Rule>) {
            withSpan(gradient, [&](const auto& span) {
                for (const Slice::Member& member : slice_.members) {
                    const Terms<double> sums =
                        fusedSums<true>(rule_, span.part(member.offset, member.size()), k);
                    total = {total[0] + sums[0], total[1] + sums[1]};
                }
            });
        }
        return total;
    }

    void applyOnHost(const at::Tensor& gradient, Coefficients& k, const Terms<double>& pooled) override {
        if constexpr (PoolingRule<Rule>) {
            rule_.afterPooling(pooled, k);
        }
        withSpan(gradient, [&](const auto& span) {
            if constexpr (SummingRule<Rule>) {
                for (const Slice::Member& member : slice_.members) {
                    const auto part = span.part(member.offset, member.size());
                    Coefficients own = k;
                    rule_.afterOwnSums(fusedSums<false>(rule_, part, k), static_cast<double>(part.count),
                                       own);
                    fusedUpdate(rule_, part, own);
                }
            } else {
                fusedUpdate(rule_, span, k);
            }
        });
    }

    at::Tensor poolWithTensors(const at::Tensor& gradient, const TensorCoefficients& k) override {
        if constexpr (PoolingRule<Rule>) {
            const auto terms =
                rule_.pooledTerms(slice_.weights, withCoupledDecay(gradient, slice_.weights, k), rows_, k);
            // An epsilon of 0 turns the padding between parameters to NaN.
            return at::stack({terms[0].nansum(), terms[1].nansum()});
        } else {
            return {};
        }
    }

    void applyWithTensors(const at::Tensor& gradient, TensorCoefficients& k,
                          const at::Tensor& pooled) override {
        if constexpr (PoolingRule<Rule>) {
            rule_.afterPooling(Terms<at::Tensor>{pooled[0], pooled[1]}, k);
        }
        if constexpr (SummingRule<Rule>) {
            for (const Slice::Member& member : slice_.members) {
                Part part{member.in(slice_.weights), member.in(gradient), {}};
                for (const at::Tensor& row : rows_) {
                    part.state.push_back(member.in(row));
                }
                const auto terms = rule_.ownTerms(
                    part.weights, withCoupledDecay(part.gradient, part.weights, k), part.state, k);
                TensorCoefficients own = k;
                rule_.afterOwnSums(Terms<at::Tensor>{terms[0].sum(), terms[1].sum()},
                                   static_cast<double>(member.size()), own);
                applyRule(rule_, part.weights, part.gradient, part.state, own);
            }
        } else {
            applyRule(rule_, slice_.weights, gradient, rows_, k);
        }
    }

    template <class Use> void withSpan(const at::Tensor& gradient, const Use& use) {
        state_.scalar_type() == at::kDouble ? use(spanOf<double>(gradient)) : use(spanOf<float>(gradient));
    }

    template <class Real> WeightSpan<Real> spanOf(const at::Tensor& gradient) {
        Real* weights = slice_.weights.template data_ptr<Real>();
        // A rule with no state gets a pointer that it does not follow, and that is not null.
        Real* state = rows_.empty() ? weights : state_.template data_ptr<Real>();
        return {weights, gradient.const_data_ptr<Real>(), {state, gradient.numel()}, gradient.numel()};
    }

    Rule rule_;
};

} // namespace

std::unique_ptr<GroupOptimizer> makeWeightOptimizer(const Spec& options, const Slice& slice) {
    std::unique_ptr<GroupOptimizer> made;
    forRuleOf(options, [&]<class Rule>() {
        if constexpr (WeightRule<Rule>) {
            made = std::make_unique<WeightOptimizer<Rule>>(options, slice);
        }
    });
    return made;
}

} // namespace lrlab
