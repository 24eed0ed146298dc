#pragma once

#include "ui/lab/playhead.h"
#include "ui/landscape/track.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// Each track's loss, drawn strongly as far as the playhead. Dragging on it scrubs.
class LossPlot : public Plot {
    Q_OBJECT
public:
    explicit LossPlot(Playhead& playhead);

    /// Only their losses are read.
    void setTracks(std::vector<Track> tracks);
    void refreshPlayhead();

protected:
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void paintPlayhead(QPainter& painter) const;

    Playhead& playhead_;
    QCPAxisRect* lane_;
    GraphPool graphs_;
    std::vector<Track> tracks_;
};

} // namespace lrlab::ui
