#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/pages/page.h"
#include "ui/widgets/basics.h"
#include <span>

namespace lrlab::ui {

class AxisForm;
class HistoryBox;
class MapPlot;

/// The map: its one or two axes, its cells and what they say.
class MapPage : public Page {
public:
    explicit MapPage(const PageContext& context);

    Plot& plot() const override;
    void startOver() override { showAxes(); }

    /// Maps the design over those axes. What goes wrong, in `axes` too, is reported as a problem.
    void start(const std::function<std::vector<MapAxis>()>& axes);

protected:
    void showEvent(QShowEvent* event) override;

private:
    std::span<AxisForm* const> formsInUse() const;
    /// Throws an InputError when an axis has nothing to vary.
    std::vector<MapAxis> wantedAxes() const;
    /// True when the map that is shown is the one that the forms and the design ask for.
    bool isUpToDate() const;
    void runOrStop();
    void refine(std::size_t first, std::size_t second);
    void showAxes();
    void adopt(std::size_t cell);
    void followDesign();
    void refresh();
    QString verdict() const;
    bool byAccuracy() const { return metric_->isEnabled() && metric_->currentIndex() == 1; }

    Document& document_;
    Lab& lab_;
    std::array<AxisForm*, 2> axes_;
    MapPlot* plot_;
    QPushButton* run_;
    QPushButton* back_;
    QPushButton* finish_;
    QPushButton* save_;
    QPushButton* use_;
    HistoryBox* history_;
    QComboBox* metric_;
    QLabel* verdict_;
    /// The settings in which the design has left the map's, other than along its axes.
    Strings drift_;
    /// Where the design lies along the axes.
    Numbers ownValues_;
};

} // namespace lrlab::ui
