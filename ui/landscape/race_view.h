#pragma once

#include "ui/document/document.h"
#include "ui/lab/playhead.h"
#include "ui/landscape/track.h"

namespace lrlab::ui {

/// The document's race as it is drawn. A path is traced again only when its racer or the task has changed.
class RaceView : public QObject {
    Q_OBJECT
public:
    RaceView(const Document& document, const Playhead& playhead) : document_(document), playhead_(playhead) {}

    /// Catches up with the document.
    void refresh();

    /// Empty unless the model is a surface.
    const std::vector<Track>& tracks() const { return tracks_; }
    const Track* lead() const;
    Step step() const { return playhead_.step(); }
    /// Of the lead's update at the playhead; null where it makes none.
    const StepAnatomy* anatomy() const;

signals:
    void changed();

private:
    const Document& document_;
    const Playhead& playhead_;
    std::vector<Track> tracks_;
    mutable std::pair<PlanPtr, Step> anatomized_;
    mutable std::function<StepAnatomy(Step)> anatomies_;
    mutable StepAnatomy anatomy_;
};

} // namespace lrlab::ui
