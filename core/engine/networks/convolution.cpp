#include "core/engine/networks/convolution.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/convolution_backward.h>
#include <torch/csrc/autograd/custom_function.h>

namespace lrlab {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Of images and slopes with their channels last. It is [output, row, column and input].
at::Tensor kernelGradient(const at::Tensor& images, const at::Tensor& slopes) {
    const std::int64_t outputs = slopes.size(3);
    // A product for each image keeps a large card busy, where their results are no larger than the patches.
    const std::int64_t products = images.size(1) * images.size(2) >= outputs ? images.size(0) : 1;
    const at::Tensor patches = at::constant_pad_nd(images, {0, 0, 1, 1, 1, 1})
                                   .unfold(1, 3, 1)
                                   .unfold(2, 3, 1)
                                   .permute({0, 1, 2, 4, 5, 3})
                                   .reshape({products, -1, 9 * images.size(3)});
    return slopes.reshape({products, -1, outputs}).transpose(1, 2).bmm(patches).sum(0);
}

class GpuConvolution : public torch::autograd::Function<GpuConvolution> {
public:
    static at::Tensor forward(AutogradContext* context, const at::Tensor& images, const at::Tensor& kernel,
                              std::int64_t mostPatchValues) {
        context->save_for_backward({images, kernel});
        context->saved_data["together"] =
            std::max<std::int64_t>(1, mostPatchValues / (9 * images[0].numel()));
        return at::conv2d(images, kernel, {}, 1, 1);
    }

    static variable_list backward(AutogradContext* context, const variable_list& slopes) {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor& images = saved[0];
        const at::Tensor& kernel = saved[1];
        variable_list gradients(3);
        if (context->needs_input_grad(0)) {
            gradients[0] =
                std::get<0>(at::convolution_backward(slopes[0], images, kernel, {}, {1, 1}, {1, 1}, {1, 1},
                                                     false, {0, 0}, 1, {true, false, false}));
        }
        if (context->needs_input_grad(1)) {
            const auto inParts = [together = context->saved_data["together"].toInt()](const at::Tensor& all) {
                return all.permute({0, 2, 3, 1}).split(together);
            };
            const std::vector<at::Tensor> ofSlopes = inParts(slopes[0]);
            at::Tensor total;
            for (std::size_t i = 0; const at::Tensor& part : inParts(images)) {
                const at::Tensor own = kernelGradient(part, ofSlopes[i++]);
                total = total.defined() ? total.add(own) : own;
            }
            gradients[1] = total.view({-1, 3, 3, images.size(1)}).permute({0, 3, 1, 2});
        }
        return gradients;
    }
};

} // namespace

at::Tensor convolvedForGpu(const at::Tensor& images, const at::Tensor& kernel, std::int64_t mostPatchValues) {
    return GpuConvolution::apply(images, kernel, mostPatchValues);
}

} // namespace lrlab
