#pragma once

#include "ui/layers/layer_plot.h"
#include "ui/pages/page.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

class LayersPage : public Page {
public:
    explicit LayersPage(const PageContext& context) : plot_(new LayerPlot(context.document, context.lab)) {
        makeBox(QBoxLayout::TopToBottom, {}, 0, this)->addWidget(plot_);
        setFocusProxy(plot_);
        relay(*plot_);
    }

    Plot& plot() const override { return *plot_; }
    bool usesGroups() const override { return true; }
    bool showsNewRun() const override { return true; }
    void showRun(int number) override { plot_->showRun(number); }

private:
    LayerPlot* plot_;
};

} // namespace lrlab::ui
