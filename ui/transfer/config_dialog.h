#pragma once

#include "core/export/config_export.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace lrlab::ui {

class Form;
class NearestPlot;

/// Shows what a design would change in a config, and then saves it there.
class ConfigDialog : public QDialog {
    Q_OBJECT
public:
    ConfigDialog(PlanPtr design, ConfigSource source, std::optional<ResumePoint> resumption, QWidget* parent);
    ~ConfigDialog() override;

    /// Asks for what the config leaves open. False when the user gives up, and throws what `exportInto` does.
    bool prepare();

signals:
    /// To the file, or for a pasted command to the clipboard.
    void written(const lrlab::ConfigSource& old, const lrlab::ConfigExport& exported);
    void otherFileWanted();

private:
    QString name() const;
    void refresh();
    void refreshLength();
    void save();

    PlanPtr design_;
    ConfigSource source_;
    ExportOptions options_;
    ImportOptions answers_;
    std::optional<ConfigExport> exported_;
    QLabel* heading_;
    Form* length_;
    NearestPlot* plot_;
    QPlainTextEdit* notices_;
    QPlainTextEdit* difference_;
    QLabel* outcome_;
    QPushButton* save_;
};

} // namespace lrlab::ui
