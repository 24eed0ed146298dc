#include "core/forecast/law_fit.h"

#include <Eigen/Cholesky>
#include <unsupported/Eigen/LevenbergMarquardt>

#include <algorithm>
#include <span>

namespace lrlab {
namespace {

using Vector = Eigen::VectorXd;

/// The law and the noise of repeating a run leave at least this share of a loss unexplained.
constexpr double leastError = 0.001;

/// Errors hang together along a run, so it counts as no more than ten points, each of them this much less
/// sure.
double overlapOf(Step count) { return std::sqrt(std::max(1.0, static_cast<double>(count) / 10)); }

struct Prior {
    double LossLaw::* constant;
    double usual;
    /// Of its logarithm, but for the floor.
    double deviation;
};

/// The floor is from the lowest loss and the height in its size. The noise is in A·α, which is what the loss
/// falls by while progress grows e-fold.
const std::array<Prior, 10> priors{{{&LossLaw::floor, -0.2, 1},
                                    {&LossLaw::height, 0.15, 3},
                                    {&LossLaw::fall, 0.53, 0.17},
                                    {&LossLaw::noise, 1, 0.17},
                                    {&LossLaw::noisePower, 0.85, 0.1},
                                    {&LossLaw::settling, 120, 1},
                                    {&LossLaw::settlingTail, 0.8, 0.7},
                                    {&LossLaw::firstNorm, 0.5, 1.1},
                                    {&LossLaw::normPower, 1.15, 0.09},
                                    {&LossLaw::progressPower, 0.9, 0.11}}};
constexpr auto constantCount = static_cast<Eigen::Index>(std::tuple_size_v<decltype(priors)>);

/// Each of `x` counts deviations from the usual value.
LossLaw lawAt(const Vector& x, const FitUnits& units, bool isNormFixed) {
    LossLaw law{.isNormFixed = isNormFixed, .rateUnit = units.rate, .stepUnit = units.steps};
    for (Eigen::Index i = 0; const auto& [constant, usual, deviation] : priors) {
        const double change = deviation * x[i++];
        law.*constant =
            constant == &LossLaw::floor ? usual + change : usual * std::exp(std::clamp(change, -12.0, 12.0));
    }
    law.floor = units.lowest + law.floor * units.size;
    law.height *= units.size;
    law.noise *= law.height * law.fall;
    law.settlingTail = std::min(law.settlingTail, 8.0);
    return law;
}

class Residuals : public Eigen::DenseFunctor<double> {
public:
    Residuals(const std::vector<FitPart>& parts, const FitUnits& units, double roughness, bool isNormFixed)
        : DenseFunctor(constantCount, static_cast<int>(constantCount + pointCountOf(parts))), parts_(parts),
          units_(units), isNormFixed_(isNormFixed), error_(std::hypot(leastError, 1.2 * roughness)),
          // A model that the law fits badly is unlike those that the priors are from.
          looseness_(std::min(3.0, 1 + 400 * std::max(0.0, roughness - leastError))) {}

    int operator()(const Vector& x, Vector& residuals) const {
        const LossLaw law = lawAt(x, units_, isNormFixed_);
        residuals.head(constantCount) = x / looseness_;
        for (Eigen::Index row = constantCount; const auto& [run, seen, count] : parts_) {
            const std::vector<LawState> states = statesUnder(law, run->bins);
            const double overlap = overlapOf(count);
            for (const auto& [step, loss] : std::span(seen->points).first(count)) {
                const double residual = (states[run->binOf(step)].loss - loss) /
                                        std::hypot(overlap * error_ * units_.sizeAt(loss), seen->noise);
                residuals[row++] = std::isfinite(residual) ? residual : 1e9;
            }
        }
        return 0;
    }

    int df(const Vector& x, Eigen::MatrixXd& slopes) const {
        constexpr double step = 1e-6;
        Vector here(values());
        Vector there(values());
        (*this)(x, here);
        for (Eigen::Index i = 0; i < constantCount; ++i) {
            (*this)(x + step * Vector::Unit(constantCount, i), there);
            slopes.col(i) = (there - here) / step;
        }
        return 0;
    }

private:
    static Step pointCountOf(const std::vector<FitPart>& parts) {
        Step count = 0;
        std::ranges::for_each(parts, [&](const FitPart& part) { count += part.count; });
        return count;
    }

    const std::vector<FitPart>& parts_;
    FitUnits units_;
    bool isNormFixed_;
    double error_;
    double looseness_;
};

/// Noise drops out of the products of neighbouring residuals.
double misfitOf(const LossLaw& law, const std::vector<FitPart>& parts, const FitUnits& units) {
    double sum = 0;
    for (const auto& [run, seen, count] : parts) {
        const std::vector<LawState> states = statesUnder(law, run->bins);
        double products = 0;
        std::optional<double> before;
        for (const auto& [step, loss] : std::span(seen->points).first(count)) {
            const double residual = (states[run->binOf(step)].loss - loss) / units.sizeAt(loss);
            products += residual * before.value_or(0);
            before = residual;
        }
        sum += std::max(0.0, products) / static_cast<double>(std::max<Step>(1, count - 1));
    }
    return parts.empty() ? 0 : std::sqrt(sum / static_cast<double>(parts.size()));
}

/// Noise may hide a misfit of its own size.
double roughnessOf(double misfit, const std::vector<FitPart>& parts, const FitUnits& units) {
    double noise = 0;
    for (const FitPart& part : parts) {
        noise += part.loss->noise / units.size / overlapOf(part.count) / static_cast<double>(parts.size());
    }
    return std::hypot(misfit, 0.7 * noise);
}

/// Returns the sum of the squares.
double minimise(Residuals residuals, Vector& x, int mostTries) {
    Eigen::LevenbergMarquardt solver(residuals);
    solver.setFtol(1e-4);
    solver.setMaxfev(mostTries);
    solver.minimize(x);
    return solver.fvec().squaredNorm();
}

} // namespace

FitUnits unitsOf(const std::vector<FitPart>& parts) {
    FitUnits units{.rate = 0, .steps = 0, .lowest = HUGE_VAL};
    double highest = -HUGE_VAL;
    for (const auto& [run, seen, count] : parts) {
        const auto [low, high] = std::ranges::minmax(seen->points, {}, &SeenLoss::Point::loss);
        units.rate = std::max(units.rate, run->peak);
        units.steps += static_cast<double>(run->steps) / 2.4 / static_cast<double>(parts.size());
        units.lowest = std::min(units.lowest, low.loss);
        highest = std::max(highest, high.loss);
    }
    // A loss may pass through 0.
    units.size = std::max(std::abs(units.lowest), (highest - units.lowest) / 10);
    return units;
}

LawFit fitLaw(const std::vector<FitPart>& parts, const FitUnits& units, const LawFit* like) {
    // A fixed norm must fit this much better, since for language models it carries over badly to other runs.
    constexpr double costOfFixedNorm = 5;
    Vector x = like ? Vector(Vector::Map(like->solution.data(), constantCount)) : Vector::Zero(constantCount);
    bool isNormFixed = like && like->law.isNormFixed;
    // It says how far to trust the points, and is only known from a fit.
    double roughness = like ? like->roughness : 0.005;
    if (!like) {
        minimise({parts, units, roughness, false}, x, 40);
        roughness = roughnessOf(misfitOf(lawAt(x, units, false), parts, units), parts, units);
        Vector rival = Vector::Zero(constantCount);
        isNormFixed = minimise({parts, units, roughness, true}, rival, 40) + costOfFixedNorm <
                      minimise({parts, units, roughness, false}, x, 40);
        x = isNormFixed ? rival : x;
    }
    const Residuals residuals(parts, units, roughness, isNormFixed);
    minimise(residuals, x, 8);

    LawFit fit{.law = lawAt(x, units, isNormFixed), .solution = {x.begin(), x.end()}};
    fit.misfit = misfitOf(fit.law, parts, units);
    fit.roughness = roughnessOf(fit.misfit, parts, units);
    Eigen::MatrixXd slopes(residuals.values(), constantCount);
    residuals.df(x, slopes);
    const Eigen::MatrixXd directions = (slopes.transpose() * slopes)
                                           .llt()
                                           .matrixU()
                                           .solve(Eigen::MatrixXd::Identity(constantCount, constantCount));
    for (Eigen::Index i = 0; i < constantCount; ++i) {
        fit.neighbours.push_back(lawAt(x + LawFit::nudge * directions.col(i), units, isNormFixed));
    }
    return fit;
}

std::vector<Numbers> swaysOf(const LawFit& fit, const RateBins& bins, const std::vector<LawState>& states) {
    std::vector<Numbers> sways(bins.size());
    for (const LossLaw& neighbour : fit.neighbours) {
        for (std::size_t bin = 0; const LawState& state : statesUnder(neighbour, bins)) {
            sways[bin].push_back((state.loss - states[bin].loss) / LawFit::nudge);
            ++bin;
        }
    }
    return sways;
}

} // namespace lrlab
