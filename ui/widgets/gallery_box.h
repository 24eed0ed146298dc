#pragma once

#include "ui/widgets/basics.h"

#include <functional>

namespace lrlab::ui {

/// A combo box whose choices open as a grid of small drawings.
class GalleryBox : public ChoiceBox {
public:
    /// The line that stands for a choice's value, within the unit square and with 1 at the top.
    std::function<QPolygonF(const QString& value)> sketch;

    void showPopup() override;
};

} // namespace lrlab::ui
