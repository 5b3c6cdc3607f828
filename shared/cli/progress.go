package cli

import "github.com/schollz/progressbar/v3"

// progressBar shows how far a command has come. It is only a courtesy, so a failure to draw it is ignored.
type progressBar struct{ bar *progressbar.ProgressBar }

// progress draws a bar, at a terminal only. A total of -1 is unknown. The bar goes when it is finished.
func (c *console) progress(total int, doing string) progressBar {
	return progressBar{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.err),
		progressbar.OptionSetVisibility(terminalWidth(c.err) > 0),
		progressbar.OptionSetDescription(doing),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)}
}

func (p progressBar) set(done int) { _ = p.bar.Set(done) }

// clear makes room for a line of output. The next set draws the bar again.
func (p progressBar) clear() { _ = p.bar.Clear() }

func (p progressBar) finish() { _ = p.bar.Finish() }
