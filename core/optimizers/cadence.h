#pragma once

#include "core/optimizers/rule.h"

#include <utility>

namespace lrlab {

/// What every first-order optimizer does before its rule: it counts, passes over idle steps, and decays.
class Cadence {
public:
    /// `needsRate` is for a rule that cannot update at rate 0.
    Cadence(const Spec& options, bool needsRate)
        : decoupled_(options.flag("decoupled")), decaysItself_(decaysItself(options)), needsRate_(needsRate),
          interval_(options.whole("interval")), averages_(options.flag("average") && interval_ > 1) {}

    /// The step's coefficients, with the rule's own from `ofRule(values, counts)`. It is called once for each
    /// step, in order.
    template <class OfRule> Coefficients next(Step step, const ChannelValues& values, const OfRule& ofRule) {
        counts.gradientsSinceUpdate += averages_ ? 1 : 0;
        if ((step + 1) % interval_ != 0 || (needsRate_ && values[Channel::Lr] == 0)) {
            return {};
        }
        ++counts.updates;
        counts.updatesWithMomentum += values[Channel::Momentum] != 0 ? 1 : 0;
        Coefficients k = ofRule(values, counts);
        const double decay = values[Channel::WeightDecay];
        k[Due] = 1;
        k[GradientCount] = std::exchange(counts.gradientsSinceUpdate, 0);
        k[CoupledDecay] = decoupled_ ? 0 : decay;
        k[Shrink] = decoupled_ && !decaysItself_ ? 1 - values[Channel::Lr] * decay : 1;
        k[OwnDecay] = decaysItself_ ? decay : 0;
        return k;
    }

    /// It updates from the mean gradient since its last update.
    bool averages() const { return averages_; }
    bool mayIdle() const { return interval_ > 1 || needsRate_; }

    UpdateCounts counts;

private:
    bool decoupled_;
    bool decaysItself_;
    bool needsRate_;
    Step interval_;
    bool averages_;
};

} // namespace lrlab
