#pragma once

#include "ui/schedule/lane_handles.h"

namespace lrlab::ui {

/// The keyboard on a plot's handles: Tab goes through them, arrows nudge, Insert and Delete add and remove.
/// One handle of all the lanes is chosen at a time.
class HandleKeys : public QObject {
public:
    HandleKeys(Document& document, Plot& plot);

    void addLane(LaneHandles& lane) { lanes_.push_back(&lane); }
    /// An empty name chooses none.
    void choose(LaneHandles& lane, const std::string& name);
    /// The lane with the chosen handle, or else the one that was clicked last.
    LaneHandles& lane() const { return *lanes_[current_]; }
    /// True when a key was used more lately than the mouse, so that the chosen handle should tell its values.
    bool leading() const { return leading_; }
    bool nudging() const { return nudging_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool press(const QKeyEvent& key);
    /// Past the last handle it chooses none and returns false.
    bool advance(bool forward);
    void nudge(const Handle& handle, QPoint direction, Qt::KeyboardModifiers modifiers);
    void finishNudge();
    void insertAfter(const Handle& handle);

    Document& document_;
    Plot& plot_;
    std::vector<LaneHandles*> lanes_;
    std::size_t current_ = 0;
    bool leading_ = false;
    bool nudging_ = false;
};

} // namespace lrlab::ui
