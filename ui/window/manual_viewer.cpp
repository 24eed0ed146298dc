#include "ui/window/manual_viewer.h"

#include "ui/widgets/basics.h"

#include <QDesktopServices>
#include <QDialog>
#include <QDir>
#include <QRegularExpression>
#include <QScreen>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace lrlab::ui {
namespace {

constexpr int pictureWidth = 820;

class Pages : public QTextBrowser {
public:
    Pages() {
        setObjectName("manual");
        setAccessibleName(tr("Manual"));
        setOpenLinks(false);
        connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
            const QUrl whole = source().resolved(link);
            whole.path().endsWith(".md") ? setSource(whole) : void(QDesktopServices::openUrl(whole));
        });
        connect(this, &QTextBrowser::sourceChanged, this, &Pages::arrange);
    }

    QVariant loadResource(int type, const QUrl& name) override {
        if (type != QTextDocument::ImageResource) {
            return QTextBrowser::loadResource(type, name);
        }
        QImage picture =
            QImage(source().resolved(name).toLocalFile())
                .scaledToWidth(qRound(pictureWidth * devicePixelRatioF()), Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatioF());
        return picture;
    }

private:
    /// Qt sets Markdown with no room, and gives headings no anchors.
    void arrange(const QUrl& page) {
        document()->setDocumentMargin(20);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setBorderCollapse(true);
                format.setBorderBrush(palette().mid());
                format.setCellSpacing(0);
                format.setCellPadding(4);
                table->setFormat(format);
            }
        }
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (QTextBlockFormat format = block.blockFormat(); format.headingLevel() > 0) {
                format.setTopMargin(18);
                format.setBottomMargin(6);
                QTextCursor cursor(block);
                cursor.setBlockFormat(format);
                QTextCharFormat anchor;
                anchor.setAnchor(true);
                anchor.setAnchorNames(
                    {block.text().toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-')});
                cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
                cursor.mergeCharFormat(anchor);
            }
        }
        scrollToAnchor(page.fragment());
    }
};

} // namespace

void showManual(const QString& folder, QWidget* parent) {
    auto* window = new QDialog(parent);
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->setWindowTitle(QObject::tr("lrlab Manual"));
    auto* pages = new Pages;
    QPushButton* back =
        makeButton("back", "", QObject::tr("Back"), QObject::tr("The page that you came from"));
    QPushButton* contents =
        makeButton("contents", "", QObject::tr("Contents"), QObject::tr("Lists all pages"));
    const auto open = [pages, folder](const QString& page, const QString& heading) {
        QUrl url = QUrl::fromLocalFile(QDir(folder).absoluteFilePath(page));
        url.setFragment(heading);
        pages->setSource(url);
    };
    back->setEnabled(false);
    QObject::connect(pages, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    QObject::connect(back, &QPushButton::clicked, pages, &QTextBrowser::backward);
    QObject::connect(contents, &QPushButton::clicked, pages, [open] { open("README.md", "documentation"); });
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {10, 10, 10, 10}, 8, window);
    column->addWidget(pages, 1);
    column->addLayout(makeButtonRow({back, contents}));
    window->resize(
        QSize(pictureWidth + 90, 800).boundedTo(parent->screen()->availableSize() - QSize(20, 60)));
    window->show();
    open("docs/getting-started.md", {});
}

} // namespace lrlab::ui
