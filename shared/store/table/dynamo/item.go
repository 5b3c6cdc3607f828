package dynamo

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"feedme/shared/store/table"
)

// Attribute names are billed with every item, so they are one letter long. table.Item.Size relies on it.
const (
	partitionName = "p"
	sortName      = "s"
	versionName   = "v"
	dataName      = "d"
	expiresName   = "x"
	counterPrefix = "_"
)

type attributes = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func encodeKey(k table.Key) attributes {
	return attributes{partitionName: text(k.Partition), sortName: text(k.Sort)}
}

func encode(it table.Item) attributes {
	a := encodeKey(it.Key)
	if it.Version != 0 {
		a[versionName] = number(it.Version)
	}
	if len(it.Data) > 0 {
		a[dataName] = &types.AttributeValueMemberB{Value: it.Data}
	}
	if !it.Expires.IsZero() {
		a[expiresName] = number(it.Expires.Unix())
	}
	for name, n := range it.Counters {
		a[counterPrefix+name] = number(n)
	}
	return a
}

func decode(a attributes) (table.Item, error) {
	var it table.Item
	for name, value := range a {
		switch value := value.(type) {
		case *types.AttributeValueMemberS:
			switch name {
			case partitionName:
				it.Partition = value.Value
			case sortName:
				it.Sort = value.Value
			}
		case *types.AttributeValueMemberB:
			if name == dataName {
				it.Data = value.Value
			}
		case *types.AttributeValueMemberN:
			n, err := strconv.ParseInt(value.Value, 10, 64)
			if err != nil {
				return it, fmt.Errorf("dynamo: attribute %q: %w", name, err)
			}
			setNumber(&it, name, n)
		}
	}
	return it, nil
}

func setNumber(it *table.Item, attribute string, n int64) {
	counter, isCounter := strings.CutPrefix(attribute, counterPrefix)
	switch {
	case isCounter && it.Counters == nil:
		it.Counters = map[string]int64{counter: n}
	case isCounter:
		it.Counters[counter] = n
	case attribute == versionName:
		it.Version = n
	case attribute == expiresName:
		it.Expires = time.Unix(n, 0).UTC()
	}
}

// decodeLive leaves out expired items, which DynamoDB goes on serving for days.
func (t *Table) decodeLive(page []attributes) ([]table.Item, error) {
	now := t.now()
	items := make([]table.Item, 0, len(page))
	for _, a := range page {
		it, err := decode(a)
		if err != nil {
			return nil, err
		}
		if !it.Expired(now) {
			items = append(items, it)
		}
	}
	return items, nil
}
