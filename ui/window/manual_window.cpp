#include "ui/window/manual_window.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QFile>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "ui/base/theme.h"
#include "ui/widgets/widgets.h"

namespace matlens {
namespace {

constexpr const char* contents = "qrc:/README.md";
constexpr int widestImage = 760;

/// The anchor that GitHub gives a heading.
QString anchorOf(const QString& heading) {
  static const QRegularExpression punctuation(R"([^\w\- ])",
                                              QRegularExpression::UseUnicodePropertiesOption);
  return heading.toLower().remove(punctuation).replace(' ', '-');
}

QTextCharFormat styled(const QTextCharFormat& format, bool isCode) {
  if (format.isImageFormat()) {
    QTextImageFormat image = format.toImageFormat();
    image.setWidth(widestImage);
    return image;
  }
  QTextCharFormat changed = format;
  if (format.isAnchor()) changed.setForeground(theme().accent);
  if (isCode || format.fontFixedPitch()) changed.setFont(codeFont(13));
  return changed;
}

void styleBlock(const QTextBlock& block) {
  QTextBlockFormat format = block.blockFormat();
  const bool isCode = format.hasProperty(QTextFormat::BlockCodeFence);
  std::vector<std::pair<QTextCursor, QTextCharFormat>> pieces;
  for (auto piece = block.begin(); !piece.atEnd(); ++piece) {
    QTextCursor cursor(block);
    cursor.setPosition(piece.fragment().position());
    cursor.setPosition(cursor.position() + piece.fragment().length(), QTextCursor::KeepAnchor);
    pieces.emplace_back(cursor, styled(piece.fragment().charFormat(), isCode));
  }
  for (auto& [cursor, style] : pieces) cursor.setCharFormat(style);
  if (isCode) {
    format.setBackground(theme().chip);
    format.setNonBreakableLines(false);
  } else if (QTextCursor(block).currentTable() == nullptr) {
    format.setTopMargin(format.headingLevel() > 1 ? 22 : block.textList() != nullptr ? 3 : 9);
    format.setBottomMargin(block.textList() != nullptr ? 3 : 9);
  }
  QTextCursor(block).setBlockFormat(format);
}

void styleTable(QTextTable& table) {
  QTextTableFormat format = table.format();
  format.setBorder(1);
  format.setBorderBrush(theme().line);
  format.setBorderCollapse(true);
  format.setCellPadding(5);
  table.setFormat(format);
}

/// Shows the example files that the pages link to as code.
class Browser : public QTextBrowser {
 public:
  QVariant loadResource(int type, const QUrl& name) override {
    QVariant resource = QTextBrowser::loadResource(type, name);
    if (type == QTextDocument::ImageResource) {
      // The text layout would shrink it without smoothing.
      return QImage::fromData(resource.toByteArray())
          .scaledToWidth(qRound(widestImage * devicePixelRatio()), Qt::SmoothTransformation);
    }
    if (name.path().endsWith(".md")) return resource;
    return QString("# %1\n\n```\n%2```").arg(name.fileName(), resource.toString());
  }
};

}  // namespace

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), browser_(new Browser) {
  setObjectName("manual");
  setWindowTitle(tr("Matlens manual"));
  resize(860, 660);
  browser_->setAccessibleName(tr("The manual"));
  browser_->setOpenLinks(false);
  browser_->setFont(textFont(14));
  browser_->document()->setDocumentMargin(18);
  QToolButton* back = makeToolButton("back", tr("‹ Back"), tr("The page before (Alt+Left)"));
  QToolButton* home = makeToolButton("contents", tr("Contents"), tr("The first page"));
  back->setEnabled(false);
  auto* search = new QLineEdit;
  search->setPlaceholderText(tr("Find on this page"));
  search->setAccessibleName(search->placeholderText());
  makeColumn(this, {10, 10, 10, 10}, 8, {makeRow(nullptr, {}, 6, {back, home, search}), browser_});

  connect(browser_, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
  connect(browser_, &QTextBrowser::sourceChanged, this, &ManualWindow::style);
  connect(browser_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
  connect(back, &QToolButton::clicked, browser_, &QTextBrowser::backward);
  connect(home, &QToolButton::clicked, this, [this] { follow(QUrl(contents)); });
  connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search,
          qOverload<>(&QWidget::setFocus));
  connect(search, &QLineEdit::returnPressed, this, [this, search] {
    if (browser_->find(search->text())) return;
    browser_->moveCursor(QTextCursor::Start);
    browser_->find(search->text());
  });
  follow(QUrl(contents));
  browser_->setFocus();
}

void ManualWindow::follow(const QUrl& link) {
  const QUrl url = browser_->source().resolved(link);
  if (url.scheme() != "qrc") {
    QDesktopServices::openUrl(url);
    return;
  }
  if (!QFile::exists(":" + url.path())) return;
  browser_->setSource(url.adjusted(QUrl::RemoveFragment), QTextDocument::MarkdownResource);
  const QTextDocument& page = *browser_->document();
  for (QTextBlock block = page.begin(); url.hasFragment() && block.isValid();
       block = block.next()) {
    if (block.blockFormat().headingLevel() == 0 || anchorOf(block.text()) != url.fragment())
      continue;
    browser_->setTextCursor(QTextCursor(block));
    page.documentLayout()->documentSize();  // Lays all of it out, so that it can scroll that far.
    return browser_->verticalScrollBar()->setValue(
        qRound(page.documentLayout()->blockBoundingRect(block).top()));
  }
}

void ManualWindow::style() {
  QTextDocument& page = *browser_->document();
  QTextCursor edit(&page);
  edit.beginEditBlock();
  for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) styleBlock(block);
  for (QTextFrame* frame : page.rootFrame()->childFrames()) {
    if (auto* table = qobject_cast<QTextTable*>(frame)) styleTable(*table);
  }
  edit.endEditBlock();
}

}  // namespace matlens
