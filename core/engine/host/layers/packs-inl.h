// What the layers' loops share. Highway compiles a source that includes this once for each instruction set,
// and picks among them at run time. So it has Highway's guard, which lets it in once for each.
#if defined(LRLAB_PACKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LRLAB_PACKS_INL_H
#undef LRLAB_PACKS_INL_H
#else
#define LRLAB_PACKS_INL_H
#endif

#include "core/engine/host/layers/layer.h"

#include <hwy/highway.h>

#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Pack = hn::Vec<Floats>;
inline constexpr Floats floats;
inline constexpr auto packWidth = static_cast<std::int64_t>(hn::MaxLanes(floats));

HWY_INLINE Pack all(float value) { return hn::Set(floats, value); }
HWY_INLINE Pack load(const float* values) { return hn::LoadU(floats, values); }
HWY_INLINE void store(float* values, Pack pack) { hn::StoreU(pack, floats, values); }
HWY_INLINE float sumOf(Pack pack) { return hn::GetLane(hn::SumOfLanes(floats, pack)); }

/// A pack that lies wholly in its row,
struct WholePack {
    static HWY_INLINE Pack only(Pack pack) { return pack; }
    static HWY_INLINE Pack onlyElse(Pack pack, Pack) { return pack; }
    static HWY_INLINE void put(float* values, Pack pack) { store(values, pack); }
};

/// and the one that runs past its end.
struct LastPack {
    std::size_t count;

    HWY_INLINE Pack only(Pack pack) const { return hn::IfThenElseZero(hn::FirstN(floats, count), pack); }
    HWY_INLINE Pack onlyElse(Pack pack, Pack rest) const {
        return hn::IfThenElse(hn::FirstN(floats, count), pack, rest);
    }
    HWY_INLINE void put(float* values, Pack pack) const {
#if HWY_ARCH_X86
        hn::BlendedStore(pack, hn::FirstN(floats, count), floats, values);
#else
        // Elsewhere that writes the rest back too, over what another thread may have put there.
        float lanes[packWidth];
        store(lanes, pack);
        std::copy_n(lanes, count, values);
#endif
    }
};

/// Calls `work(index, part)` for each pack of a row, where `part` is one of the two above.
template <class Work> HWY_INLINE void forEachPack(std::int64_t count, const Work& work) {
    std::int64_t index = 0;
    for (; index + packWidth <= count; index += packWidth) {
        work(index, WholePack());
    }
    if (index < count) {
        work(index, LastPack{static_cast<std::size_t>(count - index)});
    }
}

/// Calls `work(index)` for each pack of a matrix. The last may run into the memory that is to spare.
template <class Work> HWY_INLINE void forEachPackOf(const Matrix& values, int threads, const Work& work) {
    inShares(threads, wholePacks(values.size()) / widestPack, [&work](const Share share) HWY_ATTR {
        // A copy, which the compiler knows that no store changes.
        const Work own = work;
        for (std::int64_t index = share.first * widestPack; index < share.end * widestPack;
             index += packWidth) {
            own(index);
        }
    });
}

/// `factors` are those of the highest power first.
template <class... Factors> HWY_INLINE Pack polynomial(Pack x, float highest, Factors... factors) {
    Pack sum = all(highest);
    ((sum = hn::MulAdd(sum, x, all(factors))), ...);
    return sum;
}

/// For x up to 0, which makes it faster than Highway's. A NaN stays one, so that a run that diverges is seen
/// to.
HWY_INLINE Pack exponential(Pack x) {
    // Adding this rounds to a whole number n, and leaves the exponent's bits of 2ⁿ at the float's low end.
    const Pack rounder = all(0x1.8p23F + 127);
    const Pack rounded = hn::MulAdd(x, all(std::numbers::log2e_v<float>), rounder);
    const Pack n = rounded - rounder;
    const Pack power =
        hn::BitCast(floats, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<Floats>(), rounded)));
    // ln 2 in two parts, the first so short that its product is exact.
    constexpr float most = 0x1.63p-1F;
    const Pack rest =
        hn::NegMulAdd(n, all(static_cast<float>(std::numbers::ln2 - most)), hn::NegMulAdd(n, all(most), x));
    const Pack series =
        polynomial(rest, 1 / 5040.0F, 1 / 720.0F, 1 / 120.0F, 1 / 24.0F, 1 / 6.0F, 0.5F, 1.0F, 1.0F);
    return hn::IfThenZeroElse(x < all(-87), series * power);
}

struct Exponentials {
    float largest;
    float sum;
};

/// Writes exp((v − largest)·scale) for each value v of a row, and zeros to the end of the last pack.
HWY_INLINE Exponentials exponentiate(const float* row, std::int64_t count, float scale, float* out) {
    Pack most = all(row[0]);
    forEachPack(count, [&](std::int64_t i, auto part)
                           HWY_ATTR { most = hn::Max(most, part.onlyElse(load(row + i), most)); });
    most = hn::MaxOfLanes(floats, most);
    Pack sum = all(0);
    forEachPack(count, [&](std::int64_t i, auto part) HWY_ATTR {
        const Pack value = part.only(exponential(part.only(load(row + i) - most) * all(scale)));
        store(out + i, value);
        sum += value;
    });
    return {hn::GetLane(most), sumOf(sum)};
}

/// The values from place `first` of a mask, dropped or scaled as `Dropout` would.
HWY_INLINE Pack masked(Pack values, const DropoutMask& mask, std::int64_t first) {
    const hn::RebindToSigned<Floats> words;
    const auto constant = [words](auto value)
                              HWY_ATTR { return hn::Set(words, static_cast<std::int32_t>(value)); };
    auto hash = hn::Iota(words, 0) + constant(first);
    for (std::size_t round = 0; round < mask.offsets.size(); ++round) {
        hash = hn::Mul(hash + constant(mask.offsets[round]), constant(maskFactors[round]));
        hash = hn::Xor(hash, hn::ShiftRight<16>(hash));
    }
    const auto dropped = hn::Mul(hash, constant(maskFactors.back())) < constant(mask.lowestKept);
    return values * hn::IfThenZeroElse(hn::RebindMask(floats, dropped), all(mask.scale));
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
