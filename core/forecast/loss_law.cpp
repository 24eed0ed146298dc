#include "core/forecast/loss_law.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lrlab {
namespace {

/// The mean of exp(−x·u) for u from 0 to 1, given exp(−x).
double meanFading(double x, double faded) { return x > 1e-6 ? (1 - faded) / x : 1; }

/// The past changes of a level, each faded by (1 + C·x)^−β after progress x. That is a mixture of
/// exponentials under a gamma density, so a few running sums stand for the whole past.
class FadingChanges {
public:
    FadingChanges(double pace, double tail) {
        constexpr double spacing = 0.9;
        double total = 0;
        for (double u = tail * std::exp(2.0); Term & term : terms_) {
            term = {pace * u, spacing * std::pow(u, tail) * std::exp(-u) / std::tgamma(tail)};
            total += term.weight;
            u *= std::exp(-spacing);
        }
        for (Term& term : terms_) {
            term.weight /= std::max(1.0, total);
        }
    }

    /// The level goes straight to a new one over that much progress. Returns what has taken effect of it.
    double moveTo(double level, double progress) {
        double settled = 0;
        for (Term& term : terms_) {
            const double faded = std::exp(-term.pace * progress);
            term.pending = term.pending * faded + (level - level_) * meanFading(term.pace * progress, faded);
            settled += term.weight * (level - term.pending);
        }
        level_ = level;
        return settled;
    }

private:
    struct Term {
        double pace = 0;
        double weight = 0;
        double pending = 0;
    };

    std::array<Term, 14> terms_;
    double level_ = 0;
};

} // namespace

std::vector<LawState> statesUnder(const LossLaw& law, const RateBins& bins) {
    // It keeps the loss finite while the rate is 0.
    constexpr double headStart = 1e-6;
    std::vector<LawState> states;
    states.reserve(bins.size());
    FadingChanges unrest(law.settling, law.settlingTail);
    double squaredNorm = law.isNormFixed ? 1 : law.firstNorm;
    double progress = headStart;
    for (Step start = 0; const RateBin& bin : bins) {
        const double time = static_cast<double>(bin.end - start) / law.stepUnit;
        const double rate = bin.mean / law.rateUnit;
        const double normBefore = std::sqrt(squaredNorm);
        if (!law.isNormFixed) {
            const double kept = std::exp(-2 * bin.shrinkage);
            squaredNorm = squaredNorm * kept +
                          std::pow(rate, 2 * law.normPower) * time * meanFading(2 * bin.shrinkage, kept);
        }
        const double norm = std::sqrt(squaredNorm);
        const double effective = 2 * rate / (normBefore + norm);
        progress += time * std::pow(effective, law.progressPower);
        const double level =
            unrest.moveTo(std::pow(bin.last / law.rateUnit / norm, law.noisePower), effective * time);
        states.push_back(
            {law.floor + law.height * std::pow(progress, -law.fall) + law.noise * level, progress, level});
        start = bin.end;
    }
    return states;
}

} // namespace lrlab
