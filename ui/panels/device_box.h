#pragma once

#include "ui/lab/lab.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

/// Says which device the engine uses, and lets the user choose another.
class DeviceBox : public ChoiceBox {
public:
    explicit DeviceBox(Lab& lab, QWidget* parent = nullptr);

private:
    void refresh();

    Lab& lab_;
};

} // namespace lrlab::ui
