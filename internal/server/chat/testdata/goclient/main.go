// Goclient calls a server with OpenAI's Go client, and prints what the client makes of the
// replies. It is a module of its own, so that no user of purport depends on that client.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

func main() {
	ctx := context.Background()
	client := openai.NewClient(option.WithBaseURL(os.Args[1]), option.WithAPIKey(os.Args[2]), option.WithMaxRetries(0))
	models, err := client.Models.List(ctx)
	check(err)
	fmt.Println("model:", models.Data[0].ID)

	request := openai.ChatCompletionNewParams{Model: "any", Tools: []openai.ChatCompletionToolUnionParam{
		openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: "dim", Description: openai.String("Dim the lights of a room"),
			Parameters: openai.FunctionParameters{"type": "object", "required": []string{"room"}, "properties": map[string]any{
				"room": map[string]any{"type": "string", "enum": []string{"hall", "study", "kitchen"}},
			}},
		}),
	}}
	for _, sentence := range os.Args[3:] {
		request.Messages = []openai.ChatCompletionMessageParamUnion{openai.UserMessage(sentence)}
		whole, err := client.Chat.Completions.New(ctx, request)
		check(err)
		show("whole", whole.Choices[0])

		var gathered openai.ChatCompletionAccumulator
		stream := client.Chat.Completions.NewStreaming(ctx, request)
		for stream.Next() {
			if !gathered.AddChunk(stream.Current()) {
				log.Fatal("the client refused a chunk")
			}
		}
		check(stream.Err())
		show("streamed", gathered.Choices[0])
	}

	request.Messages = []openai.ChatCompletionMessageParamUnion{}
	_, err = client.Chat.Completions.New(ctx, request)
	if refusal, ok := errors.AsType[*openai.Error](err); ok {
		fmt.Println("refused:", refusal.StatusCode, refusal.Type, refusal.Param)
	}
}

func show(how string, choice openai.ChatCompletionChoice) {
	fmt.Printf("%s: %s %q", how, choice.FinishReason, choice.Message.Content)
	for _, call := range choice.Message.ToolCalls {
		fmt.Print(" ", call.Function.Name, call.Function.Arguments)
	}
	fmt.Println()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
