#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// SOAP (arXiv:2409.11321), with the defaults of `pytorch-optimizer`: Adam in the eigenvectors of the
/// gradients' covariance along each dimension. A vector has no such basis, and gets plain Adam.
class Soap : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "soap",
             .label = "SOAP",
             .help =
                 "Adam, along the main directions of each matrix's gradients. Fewer steps, but slow ones.",
             .fields = optimizerFields(
                 {advancedWholeField("precondition_frequency", "Refresh every",
                                     "Updates between two refreshes of Q.", 10,
                                     Bounds::between(1, limits::scheduleSteps)),
                  advancedWholeField("max_precondition_dim", "Longest side",
                                     "A longer side of a matrix is not rotated.", 10'000,
                                     Bounds::between(1, 1e6)),
                  optionalField("shampoo_beta", "Memory of GGᵀ",
                                "How much of the covariance each update keeps.", "β₂", Bounds::fraction()),
                  epsilonField()},
                 true)},
            {.rule = {"Q ← eigenvectors of GGᵀ, GᵀG", "M ← β₁·M + (1 − β₁)·G", "V ← β₂·V + (1 − β₂)·(QᵀGQ)²",
                      "W ← W − lr·Q·(QᵀM′Q / √V′)·Qᵀ"},
             .momentum = {{0.95, "β₁"}},
             .beta2 = {{0.95, "β₂"}},
             .decay = 0.01,
             .ownDecay = "w ← w − lr·decay·w",
             .reach = Reach::SeveralWeights,
             .cost = 40,
             .networkRate = 6e-3,
             .surfaceRate = 0.05,
             .lengthPower = 0.25,
             .torchDecoupledClass = "SOAP"}};
        return kind;
    }

    static constexpr bool branches = true;

    explicit Soap(const Spec& options)
        : Moments(options), refreshEvery_(options.number("precondition_frequency")),
          longestSide_(options.whole("max_precondition_dim")),
          ownBeta_(options.find("shampoo_beta") ? std::optional(options.number("shampoo_beta"))
                                                : std::nullopt) {}

    /// After the moments, a covariance and a basis for each side that is rotated.
    Slots matrixSlots(const Shape& shape) const {
        Slots all = weightSlots();
        for (std::size_t side = 0; side < shape.size(); ++side) {
            if (const Shape square(2, shape[side]); shape[side] <= longestSide_) {
                all.push_back({.name = cat("covariance_", side), .shape = square});
                all.push_back({.name = cat("basis_", side), .start = Slot::Start::Identity, .shape = square});
            }
        }
        return all;
    }

    /// The first gradient gives only the first basis, so that no step is in a basis made from its own
    /// gradient.
    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        const double steps = counts.updates - 1;
        Coefficients k{};
        if (steps == 0) {
            k[KeepMean] = k[KeepSquare] = k[Epsilon] = k[IsFirst] = 1;
        } else {
            k = adamCoefficients(values, {.updates = steps});
            k[StepSize] /= k[RootCorrection];
            k[Rate] = values[Channel::Lr];
            k[Refreshes] = std::fmod(steps, refreshEvery_) == 0 ? 1 : 0;
        }
        k[AddCovariance] = 1 - ownBeta_.value_or(values[Channel::Beta2]);
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        if (now.k[IsFirst] != 0) {
            return {"w ← w"};
        }
        // Its first update does not count.
        symbols["t"] -= 1;
        Strings lines{meanRule, squareRule, "c ← √(1 − β₂^t) / (1 − β₁^t)", "w ← w − lr·c·m / (√v + ε)"};
        if (now.k[OwnDecay] != 0) {
            lines.push_back(kind().traits.ownDecay);
        }
        return lines;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        track(gradient, state, k);
        weight -= state[0] * k[StepSize] / (squareRoot(state[1]) + k[Epsilon]);
        weight *= 1 - k[Rate] * k[OwnDecay];
    }

    template <class T>
    void updateMatrix(T& weight, const T& gradient, std::vector<T>& state, const Coefficients& k) const {
        if (k[IsFirst] == 0) {
            const T& mean = state[0].lerp_(gradient, k[AddMean]);
            const T& square = state[1].lerp_(rotated(gradient, state, false).square(), k[AddSquare]);
            weight.sub_(rotated(rotated(mean, state, false) / square.sqrt().add_(k[Epsilon]), state, true),
                        k[StepSize]);
            weight *= 1 - k[Rate] * k[OwnDecay];
        }
        for (std::int64_t side = 0, slot = 2; side < gradient.dim(); ++side) {
            if (gradient.size(side) <= longestSide_) {
                const T rows = gradient.transpose(0, side).flatten(1);
                state[slot].addmm_(rows, rows.t(), 1 - k[AddCovariance], k[AddCovariance]);
                renewBasis(state[slot + 1], state[slot], state[1], side, k);
                slot += 2;
            }
        }
    }

private:
    enum OwnCoefficient : std::uint8_t { Rate = FirstFreeCoefficient, IsFirst, Refreshes, AddCovariance };

    /// Into the bases, or `back` out of them. Each turn takes the first dimension and puts it last.
    template <class T> T rotated(T values, const std::vector<T>& state, bool back) const {
        for (std::int64_t side = 0, slot = 3; side < values.dim(); ++side) {
            values = values.movedim(0, -1);
            if (values.size(-1) <= longestSide_) {
                values = values.matmul(back ? state[slot].t() : state[slot]);
                slot += 2;
            }
        }
        return values;
    }

    /// The first is exact. Later ones take one step of power iteration, and `square` follows their order.
    template <class T>
    static void renewBasis(T& basis, const T& covariance, T& square, std::int64_t side,
                           const Coefficients& k) {
        using Type = decltype(basis.scalar_type());
        if (k[IsFirst] != 0) {
            // The solver throws at what is not finite, where a run should merely diverge.
            const T finite = covariance.nan_to_num(0, 0, 0).to(Type::Double);
            basis.copy_(std::get<1>(linalg_eigh(finite)).flip(1));
        } else if (k[Refreshes] != 0) {
            const T product = covariance.mm(basis);
            const T order = (basis * product).sum(0).argsort(true, 0, true);
            square.copy_(square.index_select(side, order));
            basis.copy_(std::get<0>(linalg_qr(product.index_select(1, order))));
        }
    }

    double refreshEvery_;
    std::int64_t longestSide_;
    std::optional<double> ownBeta_;
};

} // namespace lrlab
