#pragma once

#include "ui/transfer/config_watch.h"
#include "ui/window/window_parts.h"

namespace lrlab::ui {

/// Pasting a trainer's command, and saving the design into a config.
class ConfigActions : public QObject {
    Q_OBJECT
public:
    explicit ConfigActions(WindowParts& parts);

    void pasteCommand();
    /// Shows the difference to the design's own config, or else asks for one.
    void saveInto();

private:
    void chooseFile();
    void showDifference(const std::function<ConfigSource()>& read);
    void saveAtOnce();
    void followSave(const ConfigSource& old, const ConfigExport& exported);
    void useNearest();
    void loadFile();
    void drawNearest();

    WindowParts& parts_;
    ConfigWatch watch_;
};

} // namespace lrlab::ui
