#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

class AxisForm;
class MapPlot;

/// The map: its two axes, its cells and what they say.
class MapPanel : public QWidget {
public:
    MapPanel(Document& document, Lab& lab, QWidget* parent = nullptr);

    /// Maps the design over those two axes. It reports what goes wrong as a problem of the plot.
    void run(std::vector<GridAxis> axes);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Throws an InputError when an axis has nothing to vary.
    std::vector<GridAxis> wantedAxes() const;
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
    QPushButton* save_;
    QPushButton* use_;
    QComboBox* metric_;
    QLabel* verdict_;
    /// The settings in which the design has left the map's, other than along its axes.
    Strings drift_;
};

} // namespace lrlab::ui
