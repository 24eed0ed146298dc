#pragma once

#include "core/optimizers/rule.h"

#include <algorithm>

namespace lrlab {

/// `torch.optim.Muon`, by Keller Jordan and others (2024). As they do, it takes a convolution's kernel as a
/// matrix with a row for each output channel.
class Muon {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "muon",
             .label = "Muon",
             .help = "Steps along the momentum with all its singular values set near 1. For matrices and "
                     "kernels only.",
             .fields = optimizerFields(
                 {flagField("nesterov", "Nesterov", "Looks ahead: blends G into M once more.", true),
                  wholeField("ns_steps", "Iterations", "Newton–Schulz iterations to orthogonalise with.", 5.0,
                             Bounds::between(1, 99)),
                  {.name = "ns_coefficients",
                   .label = "Polynomial",
                   .help = "The coefficients of x, x³ and x⁵ in each iteration.",
                   .type = FieldType::Numbers,
                   .fallback = Numbers{3.4445, -4.775, 2.0315},
                   .fewestItems = 3,
                   .mostItems = 3,
                   .advanced = true},
                  {.name = "adjust_lr_fn",
                   .label = "Shape factor",
                   .help = "a is √max(1, rows / columns), or to suit AdamW's rates 0.2·√max(rows, columns).",
                   .type = FieldType::Choice,
                   .fallback = std::string("original"),
                   .choices = {"original", "match_rms_adamw"},
                   .advanced = true},
                  epsilonField(1e-7)},
                 true)},
            {.rule = {"M ← μ·M + (1 − μ)·G", "O ← orthogonalise(M)", "W ← W − lr·a·O"},
             .momentum = {{0.95, "μ"}},
             .decay = 0.1,
             .reach = Reach::SeveralWeights,
             .onlyMatrices = true,
             .cost = 20,
             .networkRate = 0.02,
             .lengthPower = 0.25,
             .torchDecoupledClass = "Muon"}};
        return kind;
    }

    explicit Muon(const Spec& options)
        : nesterov_(options.flag("nesterov")),
          matchesAdamW_(options.text("adjust_lr_fn") == "match_rms_adamw"),
          iterations_(options.whole("ns_steps")), polynomial_(options.numbers("ns_coefficients")),
          eps_(options.number("eps")) {}

    static Slots matrixSlots(const Shape&) { return {{"velocity"}}; }

    static Coefficients next(const ChannelValues& values, const UpdateCounts&) {
        Coefficients k{};
        k[Rate] = values[Channel::Lr];
        k[Keep] = values[Channel::Momentum];
        k[Add] = 1 - values[Channel::Momentum];
        return k;
    }

    template <class T, class K>
    void updateMatrix(T& weight, const T& gradient, std::vector<T>& state, const K& k) const {
        const T& velocity = state[0].lerp_(gradient, k[Add]);
        const T direction = (nesterov_ ? gradient.lerp(velocity, k[Keep]) : velocity).flatten(1);
        const auto rows = static_cast<double>(direction.size(0));
        const auto columns = static_cast<double>(direction.size(1));
        const double factor = matchesAdamW_ ? 0.2 * std::sqrt(std::max(rows, columns))
                                            : std::sqrt(std::max(1.0, rows / columns));
        const T step = orthogonalised(direction).to(weight.scalar_type()).reshape_as(weight);
        weight.sub_(step.mul(k[Rate]), factor);
    }

private:
    enum Coefficient : std::uint8_t { Rate = FirstOwnCoefficient, Keep, Add };

    /// PyTorch iterates in bfloat16, which most CPUs multiply slowly. Floats that are rounded to it after
    /// each operation give the same values, but for the order of the sums.
    template <class T> T orthogonalised(const T& matrix) const {
        using Type = decltype(matrix.scalar_type());
        const auto rounded = [](const T& values) {
            return values.is_cpu() ? values.to(Type::BFloat16).to(Type::Float) : values.to(Type::BFloat16);
        };
        const bool tall = matrix.size(0) > matrix.size(1);
        T wide = rounded(tall ? matrix.t() : matrix);
        wide = rounded(wide.div(rounded(linalg_vector_norm(wide).clamp_min(eps_))));
        for (std::int64_t i = 0; i < iterations_; ++i) {
            const T gram = rounded(wide.mm(wide.t()));
            const T higherTerms = rounded(gram.addmm(gram, gram, polynomial_[1], polynomial_[2]));
            wide = rounded(wide.addmm(higherTerms, wide, polynomial_[0]));
        }
        return tall ? wide.t() : wide;
    }

    bool nesterov_;
    bool matchesAdamW_;
    std::int64_t iterations_;
    Numbers polynomial_;
    double eps_;
};

} // namespace lrlab
