package modelserver

import (
	"maps"
	"strings"
)

// Each API is named by the end of its path.
const (
	chatAPI      = "/chat/completions"
	responsesAPI = "/responses"
	messagesAPI  = "/messages"
	googleAPI    = "generatecontent"
)

type reply struct {
	id, model, text string
	call            *call
}

type api struct {
	name string
	// reply words a reply twice: in one piece, and as a stream of events.
	reply     func(reply) (whole object, events []object)
	errorBody func(refusal) object
}

func apiFor(path string) (api, bool) {
	for _, a := range []api{
		{chatAPI, chatReply, openAIError},
		{responsesAPI, responsesReply, openAIError},
		{messagesAPI, messagesReply, anthropicError},
		{googleAPI, googleReply, googleError},
	} {
		if strings.HasSuffix(strings.ToLower(path), a.name) {
			return a, true
		}
	}
	return api{}, false
}

func (o object) with(more object) object {
	joined := maps.Clone(o)
	maps.Copy(joined, more)
	return joined
}

func chatReply(r reply) (object, []object) {
	message, finish := object{"role": "assistant", "content": r.text}, "stop"
	if r.call != nil {
		function := object{"name": r.call.name, "arguments": encode(r.call.args)}
		message = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": r.id, "type": "function", "function": function}}}
		finish = "tool_calls"
	}
	usage := object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	head := object{"id": r.id, "object": "chat.completion.chunk", "created": 1, "model": r.model}
	whole := head.with(object{"object": "chat.completion", "usage": usage, "choices": []object{{"index": 0, "message": message, "finish_reason": finish}}})
	return whole, []object{
		head.with(object{"choices": []object{{"index": 0, "delta": message}}}),
		head.with(object{"usage": usage, "choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}}),
	}
}

func responsesReply(r reply) (object, []object) {
	output := object{"id": r.id, "status": "completed"}
	switch {
	case r.call == nil:
		output = output.with(object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}})
	case r.call.args == nil:
		output = output.with(object{"type": "custom_tool_call", "call_id": r.id, "name": r.call.name, "input": r.call.input})
	default:
		output = output.with(object{"type": "function_call", "call_id": r.id, "name": r.call.name, "arguments": encode(r.call.args)})
	}
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	whole := object{"id": r.id, "object": "response", "model": r.model, "status": "completed", "output": []object{output}, "usage": usage}
	return whole, []object{
		{"type": "response.created", "response": object{"id": r.id}},
		{"type": "response.output_item.done", "output_index": 0, "item": output},
		{"type": "response.completed", "response": whole},
	}
}

func messagesReply(r reply) (object, []object) {
	opening, stop := object{"type": "text", "text": ""}, "end_turn"
	block, delta := opening.with(object{"text": r.text}), object{"type": "text_delta", "text": r.text}
	if r.call != nil {
		opening, stop = object{"type": "tool_use", "id": r.id, "name": r.call.name, "input": object{}}, "tool_use"
		block, delta = opening.with(object{"input": r.call.args}), object{"type": "input_json_delta", "partial_json": encode(r.call.args)}
	}
	usage := object{"input_tokens": InputTokens, "output_tokens": OutputTokens}
	head := object{"id": r.id, "type": "message", "role": "assistant", "model": r.model, "content": []object{}, "usage": usage}
	return head.with(object{"content": []object{block}, "stop_reason": stop}), []object{
		{"type": "message_start", "message": head},
		{"type": "content_block_start", "index": 0, "content_block": opening},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func googleReply(r reply) (object, []object) {
	part := object{"text": r.text}
	if r.call != nil {
		part = object{"functionCall": object{"name": r.call.name, "args": r.call.args}}
	}
	whole := object{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": InputTokens, "candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens},
	}
	return whole, []object{whole}
}
