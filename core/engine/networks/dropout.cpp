#include "core/engine/networks/dropout.h"

#include "core/base/random.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>

namespace lrlab {
namespace {

std::int32_t nextWord(Random& random) { return static_cast<std::int32_t>(random.next()); }

/// A product spreads low bits upwards, and wraps round; the shift brings high bits back down.
void stir(const at::Tensor& words, std::uint32_t odd) {
    words.mul_(static_cast<std::int32_t>(odd));
    words.bitwise_xor_(words.bitwise_right_shift(16));
}

} // namespace

Dropout::Dropout(double rate, std::int64_t seed, c10::Device device)
    : rate_(rate), seed_(static_cast<std::uint64_t>(seed)) {
    for (at::Tensor& word : key_) {
        word = at::zeros({}, at::TensorOptions(device).dtype(at::kInt));
    }
}

void Dropout::beginStep(Step step) {
    if (rate_ > 0) {
        Random random(seed_, "dropout", static_cast<std::uint64_t>(step));
        for (const at::Tensor& word : key_) {
            word.fill_(nextWord(random));
        }
    }
}

at::Tensor Dropout::Masks::operator()(const at::Tensor& values) {
    if (!dropout_) {
        return values;
    }
    Random salt(static_cast<std::uint64_t>(part_), "dropout layer", layer_++);
    const auto& [first, second] = dropout_->key_;
    const at::Tensor words = at::arange(values.numel(), first.options());
    // With a second word of key, no mask is another one moved along. The factors are MurmurHash3's.
    stir(words.add_(first.add(nextWord(salt))), 0xcc9e2d51U);
    stir(words.add_(second.add(nextWord(salt))), 0x85ebca6bU);
    words.mul_(static_cast<std::int32_t>(0xc2b2ae35U));
    const double rate = dropout_->rate_;
    const auto lowestKept = static_cast<std::int32_t>(std::floor(rate * 0x1p32) - 0x1p31);
    return values.mul(words.ge_(lowestKept).to(values.scalar_type()).mul_(1 / (1 - rate)).view_as(values));
}

} // namespace lrlab
