#include "core/engine/host/architectures.h"

#include "core/models/kinds/layers.h"

namespace lrlab {
namespace {

class LayerMaker {
public:
    LayerMaker(const Spec& model, const ModelState& state, bool training)
        : model_(model), state_(state), training_(training) {}

    /// An `mlp` or a `cnn`.
    Layers feedForward(const Shape& input) {
        Layers layers;
        const bool isCnn = model_.find("channels") != nullptr;
        if (has("conv1.weight")) {
            addConvolutions(layers, input);
        }
        if (isCnn) {
            addDropout(layers);
        }
        const std::size_t hidden = model_.numbers("hidden").size();
        for (std::size_t i = 1; i <= hidden; ++i) {
            layers.push_back(makeDense(affine(cat("fc", i, "."))));
            if (!isCnn) {
                addNorm(layers, i, 1);
            }
            layers.push_back(activation());
            addDropout(layers);
        }
        layers.push_back(makeDense(affine(cat("fc", hidden + 1, "."))));
        return layers;
    }

    Layers transformer() {
        Layers layers;
        layers.push_back(makeEmbedding(weights("bytes.weight"), weights("places.weight")));
        for (std::int64_t i = 0; i < model_.whole("depth"); ++i) {
            const std::string name = cat("layers.", i, ".");
            Layers attending;
            attending.push_back(makeDense(affine(name + "self_attn.in_proj_")));
            attending.push_back(makeAttention(model_.whole("heads"), nextSite()));
            attending.push_back(makeDense(affine(name + "self_attn.out_proj.")));
            addBranch(layers, std::move(attending), name + "norm1.");
            Layers widening;
            widening.push_back(makeDense(affine(name + "linear1.")));
            widening.push_back(activation());
            addDropout(widening);
            widening.push_back(makeDense(affine(name + "linear2.")));
            addBranch(layers, std::move(widening), name + "norm2.");
        }
        if (model_.flag("norm_first")) {
            layers.push_back(makeLayerNorm(affine("norm."), 1));
        }
        layers.push_back(makeDense(affine("head.")));
        return layers;
    }

private:
    bool has(const std::string& name) const { return state_.tensors().contains(name); }
    template <class Value> Value* valuesOf(const std::string& name) const {
        return state_[name].data_ptr<Value>();
    }

    Weights weights(const std::string& name) const {
        const at::Tensor& leaf = state_[name];
        return {{valuesOf<float>(name), leaf.size(0), leaf.numel() / leaf.size(0)},
                leaf.requires_grad() ? leaf.grad().data_ptr<float>() : nullptr};
    }

    Affine affine(const std::string& prefix) const {
        return {weights(prefix + "weight"), has(prefix + "bias") ? weights(prefix + "bias") : Weights()};
    }

    LayerPtr activation() const { return makeActivation(model_.text("activation")); }
    DropoutSite nextSite() { return {training_ ? model_.number("dropout") : 0, sites_++}; }

    void addDropout(Layers& layers) {
        if (const DropoutSite site = nextSite(); site.rate > 0) {
            layers.push_back(makeDropout(site));
        }
    }

    LayerPtr batchNorm(std::size_t number, std::optional<ImageSize> pooled = {}) const {
        const std::string name = normName("batch", number) + ".";
        return makeBatchNorm(affine(name),
                             {valuesOf<float>(name + "running_mean"), valuesOf<float>(name + "running_var"),
                              valuesOf<std::int64_t>(name + "num_batches_tracked")},
                             training_, pooled);
    }

    /// `span` is the rows of one example.
    void addNorm(Layers& layers, std::size_t number, std::int64_t span) const {
        if (const std::string& norm = model_.text("norm"); norm != "none") {
            layers.push_back(norm == "batch" ? batchNorm(number)
                                             : makeLayerNorm(affine(normName(norm, number) + "."), span));
        }
    }

    /// PyTorch holds an image channel by channel, before these layers and after them.
    void addConvolutions(Layers& layers, const Shape& input) const {
        ImageSize size{input[1], input[2]};
        layers.push_back(makeTransposition(input[0], input[0]));
        const Numbers& channels = model_.numbers("channels");
        for (std::size_t i = 1; i <= channels.size(); ++i, size = size.halved()) {
            layers.push_back(makeConvolution(affine(cat("conv", i, ".")), size));
            if (poolsFirst(model_) && model_.text("norm") == "batch" && size.isEven()) {
                layers.push_back(batchNorm(i, size));
            } else {
                addNorm(layers, i, size.pixels());
                layers.push_back(makePooling(size));
            }
            layers.insert(layers.end() - (poolsFirst(model_) ? 0 : 1), activation());
        }
        layers.push_back(
            makeTransposition(size.pixels(), size.pixels() * static_cast<std::int64_t>(channels.back())));
    }

    void addBranch(Layers& layers, Layers branch, const std::string& norm) {
        addDropout(branch);
        const bool normFirst = model_.flag("norm_first");
        if (normFirst) {
            branch.insert(branch.begin(), makeLayerNorm(affine(norm), 1));
        }
        layers.push_back(makeResidual(makeChain(std::move(branch))));
        if (!normFirst) {
            layers.push_back(makeLayerNorm(affine(norm), 1));
        }
    }

    const Spec& model_;
    const ModelState& state_;
    bool training_;
    std::uint64_t sites_ = 0;
};

} // namespace

LayerPtr layersOf(const Spec& model, const Shape& input, const ModelState& state, bool training) {
    LayerMaker maker(model, state, training);
    return makeChain(model.find("heads") ? maker.transformer() : maker.feedForward(input));
}

} // namespace lrlab
