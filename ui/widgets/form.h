#pragma once

#include <QBoxLayout>
#include <QWidget>

#include <functional>
#include <map>

namespace lrlab::ui {

/// One line of a form, as it should be now.
struct FormRow {
    /// Those up to `Links` have nothing to edit. A `Note` warns, and a `Remark` only informs.
    enum class Type : std::uint8_t {
        Heading,
        Note,
        Remark,
        Rule,
        Links,
        Text,
        WideText,
        Path,
        Choice,
        Gallery,
        Flag
    };
    struct Choice {
        QString value;
        QString label;
        QString help;
        bool operator==(const Choice&) const = default;
    };
    struct Link {
        QString id;
        QString text;
        QString help;
        /// May throw an InputError, which the row then shows.
        std::function<void()> act;
    };

    /// Keeps the row's widget from one showing to the next, and is the editor's object name.
    QString id;
    Type type = Type::Text;
    QString label;
    QString help;
    /// The text, the chosen value, or `true` or `false`.
    QString value;
    QString placeholder;
    QList<Choice> choices;
    /// Of a `Heading` or `Links`.
    QList<Link> links;
    bool enabled = true;
    /// Its share of the room in a form that runs across.
    int stretch = 1;
    /// Shows the help under the row, and not only as a tooltip.
    bool explained = false;
    /// Applies what the user entered, or throws an InputError, which the row then shows.
    std::function<void(const QString&)> commit;
    /// Shows what is being typed, and may throw as `commit` does. A commit or `abandon` follows.
    std::function<void(const QString&)> preview;
    std::function<void()> abandon;
    /// For a `Gallery`, as `GalleryBox` takes it.
    std::function<QPolygonF(const QString&)> sketch;
};

class RowWidget;

/// Shows rows that are described afresh after every change, so that it holds no state but refused text.
class Form : public QWidget {
public:
    explicit Form(QBoxLayout::Direction direction, QWidget* parent = nullptr);

    void setRows(const std::vector<FormRow>& rows);
    /// Gives up refused text and shows each row's value again.
    void clearErrors();
    /// The message of the first row that holds refused text; else empty.
    QString firstError() const;

private:
    QBoxLayout* layout_;
    QStringList order_;
    std::map<QString, RowWidget*> widgets_;
};

} // namespace lrlab::ui
