package apply

import (
	"errors"
	"io/fs"
	"os"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/record"
)

// Intent is all that the journal says of a restore. The steps follow from the
// two trees.
type Intent struct {
	// Key, Rescue and Result are the caller's names for the restore and its ends.
	Key, Rescue, Result string
	Before, After       pack.Hash
	// Swapping means that every new file is staged, so one that is no longer
	// under its temporary name has been moved into place.
	Swapping bool
}

func (in Intent) encode() []byte {
	var out record.Encoder
	out.Text(in.Key)
	out.Text(in.Rescue)
	out.Text(in.Result)
	out.Raw(in.Before[:])
	out.Raw(in.After[:])
	out.Bool(in.Swapping)
	return out
}

func decodeIntent(data []byte) (Intent, error) {
	fields := record.Decode(data)
	in := Intent{Key: fields.Text(), Rescue: fields.Text(), Result: fields.Text()}
	fields.Raw(in.Before[:])
	fields.Raw(in.After[:])
	in.Swapping = fields.Bool()
	return in, fields.Err()
}

// ReadIntent returns the restore that a journal describes, if it describes one.
func ReadIntent(journal string) (in Intent, found bool, err error) {
	err = (&record.Log{Path: journal}).Read(func() {}, func(data []byte) error {
		latest, err := decodeIntent(data)
		if err == nil {
			in, found = latest, true
		}
		return err
	})
	return in, found, err
}

// note records the transaction's phase, durably.
func (t *Transaction) note(swapping bool) error {
	log := record.Log{Path: t.journal}
	if err := log.Read(func() {}, func([]byte) error { return nil }); err != nil {
		return err
	}
	in := t.intent
	in.Swapping = swapping
	if err := log.Append(in.encode()); err != nil {
		return err
	}
	t.intent = in
	return nil
}

// Discard removes a journal.
func Discard(journal string) error {
	if err := record.RetryLocked(func() error { return os.Remove(journal) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
